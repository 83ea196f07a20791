#pragma once

#include "density/cloud.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect::density {

/// The records so far, and the posterior that they give. It follows from them and the options
/// alone.
class Posterior {
 public:
  /// Starts from the prior, with no records.
  explicit Posterior(Setup setup);

  /// Throws InputError, which says why but not where, if the record is malformed, outside its query
  /// or impossible under every theta that is left.
  void check(const Record& record) const;

  /// Takes in a record. It throws as check() does, and then nothing has changed. Once a grid can no
  /// longer hold the posterior, all the records are taken in again with particles.
  void observe(const Record& record, Dispatcher& dispatcher);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const Shared<Cloud>& cloud() const { return cloud_; }
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

  /// Returns the seed of the draws for one purpose at this step.
  [[nodiscard]] std::uint64_t seed(std::string_view purpose) const;

 private:
  /// Returns the record's log likelihood at each theta of the cloud. It throws as check() does.
  [[nodiscard]] Vector log_likelihoods(const Record& record) const;

  Setup setup_;
  std::vector<Record> records_;
  Shared<Cloud> cloud_;
  double log_evidence_ = 0;  ///< Only a particle posterior keeps it, for temper().
};

}  // namespace prospect::density
