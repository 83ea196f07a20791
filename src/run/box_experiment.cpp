#include "run/box_experiment.hpp"

#include <fmt/format.h>

#include "store/snapshot.hpp"

namespace prospect {

Identity BoxExperiment::identity() const {
  const Bounds& bounds = *inputs().bounds;
  Identity identity = LearnerExperiment::identity();
  std::string& text = identity[layout::option("bounds")];
  for (Index i = 0; i < bounds.size(); ++i) {
    const auto [lo, hi, scale, distribution] = bounds.sides[i];
    text +=
        fmt::format("{}{} {} {} {}", i > 0 ? "; " : "", bounds.names[i], lo, hi, name_of(scale));
    if (distribution)
      text += fmt::format(" {} {} {}", name_of(distribution->family), distribution->mean,
                          distribution->sd);
  }
  return identity;
}

void BoxExperiment::store(Document& document, bool last) {
  LearnerExperiment::store(document, last);
  store_box(*inputs().bounds, *learner().model().fitted().scaling, document);
}

Question BoxExperiment::pose(const Entry& entry) {
  CsvWriter csv;
  for (const std::string& name : inputs().bounds->names) csv.verbatim(name);
  csv.end_row();
  for (const double value : entry.query.point) csv << value;
  csv.end_row();
  return appraise(entry.query, fmt::format("after-{}", learner().answers().size()), csv.take());
}

}  // namespace prospect
