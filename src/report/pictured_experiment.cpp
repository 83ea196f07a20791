#include "report/pictured_experiment.hpp"

namespace prospect {

void PicturedExperiment::start() {
  PoolExperiment::start();
  picture_ = Picture::of(inputs().table);
}

void PicturedExperiment::restore(const Document& stored, const History& history, Index learned) {
  PoolExperiment::restore(stored, history, learned);
  picture_ = Picture::load(stored);
}

void PicturedExperiment::store(Document& document, bool last) {
  PoolExperiment::store(document, last);
  if (picture_) picture_->store(document);
}

std::vector<Entry> PicturedExperiment::choose(const History& history) {
  std::vector<Entry> batch = PoolExperiment::choose(history);
  Rows rows;
  for (const Entry& entry : batch) {
    if (entry.audit == 0) rows.push_back(entry.query.rows[0]);
  }
  if (picture_) picture_->add_frame(inputs().table, learner(), std::ssize(history) + 1, rows);
  return batch;
}

void PicturedExperiment::rewind(const History& history, bool label) {
  PoolExperiment::rewind(history, label);
  if (!picture_) return;
  std::erase_if(picture_->frames,
                [&](const Picture::Frame& frame) { return frame.step > std::ssize(history); });
}

}  // namespace prospect
