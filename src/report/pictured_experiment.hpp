#pragma once

#include "report/picture.hpp"
#include "run/pool_experiment.hpp"

namespace prospect {

/// A PicturedExperiment is a run on a pool of two features that also keeps a Picture of its choices
/// in the checkpoint. That takes a refit and a full ranking for each choice, so a run with no
/// checkpoint does without.
class PicturedExperiment : public PoolExperiment {
 public:
  using PoolExperiment::PoolExperiment;

  void start() override;
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  void rewind(const History& history, bool label) override;

 private:
  std::optional<Picture> picture_;
};

}  // namespace prospect
