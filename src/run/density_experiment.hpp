#pragma once

#include "density/search.hpp"
#include "run/experiment.hpp"

namespace prospect::density {

/// Returns the identity of the options, and of the candidates if they are the user's own.
Identity identify(const Setup& setup, const std::vector<Query>& candidates);

/// A DensityExperiment is a run whose queries are densities. An entry's label is the oracle's
/// "x,y". The posterior is not stored: it follows from the records.
class DensityExperiment : public Experiment {
 public:
  /// `posterior` has any records known beforehand. `candidates` is empty for the model's own.
  DensityExperiment(Posterior posterior, std::vector<Query> candidates, Dispatcher& dispatcher)
      : posterior_(std::move(posterior)),
        candidates_(std::move(candidates)),
        dispatcher_(dispatcher) {}

  [[nodiscard]] FileKind kind() const override { return FileKind::kDensityRun; }
  [[nodiscard]] Identity identity() const override;
  void start() override {}
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;
  [[nodiscard]] std::optional<std::string> understand(const Entry& entry,
                                                      const std::string& answer) const override;
  void learn(Entry& entry) override;

  [[nodiscard]] const Posterior& posterior() const { return posterior_; }

 private:
  /// Returns the search at the present posterior, which is kept until the next answer is learned.
  const QuerySearch& step();

  Posterior posterior_;
  std::vector<Query> candidates_;
  Dispatcher& dispatcher_;
  std::optional<QuerySearch> step_;
};

}  // namespace prospect::density
