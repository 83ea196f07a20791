// A checkpoint keeps a run or a study, and its identity decides whether a job may resume it.
#pragma once

#include <map>

#include "base/labels.hpp"
#include "store/files.hpp"
#include "store/store.hpp"
#include "store/write_lock.hpp"

namespace prospect {

/// A new checkpoint records this edition of the rules for reading tables. See table/reading.hpp.
constexpr Index kLatestReadingRules = 2;

/// An Identity holds all that decides a result, as text, by layout::option() and layout::input().
/// An option that was not given is empty or absent, so files stay valid as options are added.
using Identity = std::map<layout::Text, std::string>;

/// Returns the identity of all the options but the strategy.
Identity identify(const Options& options);

/// Returns the fingerprint of a cost matrix. It is empty if --cost-fp and --cost-fn give those
/// costs, or if there are many classes and every mistake costs 1.
std::string identify(const CostMatrix& costs, const Options& options);

/// Throws InputError, naming the difference, unless the document agrees with each entry.
void check_identity(const Document& document, const std::string& path, const Identity& identity);

/// Reads a checkpoint. If it records no reading rules or no version of the default model, the
/// document has 1 for them. If the file is damaged or missing and its previous version is there,
/// the InputError says so. For a missing file it also names the folder of the oracle's calls, which
/// is `calls` or else the default.
Document read_checkpoint(const std::string& path, const std::string& calls = {});

/// Returns the default folder of the calls of the run that is kept at `path`.
inline std::string calls_of(const std::string& path) { return path + ".calls"; }

/// Returns the options and fingerprints that a file records.
Identity identity_of(const Document& document);

/// A Checkpoint is a file that one job writes again and again. It holds the lock, and keeps the
/// previous version. A new file of any kind gets the latest reading rules and the latest version of
/// the default model, and a resumed one keeps its own.
class Checkpoint {
 public:
  /// Throws InputError, naming the difference, if there is a file of another kind or identity or of
  /// a later default model, or if only its previous version is left. `ranks` is only recorded, and
  /// `calls` is as for read_checkpoint().
  Checkpoint(std::string path, FileKind kind, const Identity& identity, std::optional<int> ranks,
             const std::string& calls = {});

  /// Returns what the file held when this job opened it, or nothing if the file is new.
  [[nodiscard]] const std::optional<Document>& stored() const { return stored_; }

  /// Returns a document with only the kind, the versions, the identity and the ranks.
  [[nodiscard]] const Document& blank() const { return blank_; }

  /// Writes a document that began as stored() or blank().
  /// Throws if another job has written the file since, as it can where locks do not work.
  void save(const Document& document);

 private:
  std::string path_;
  WriteLock lock_;
  Document blank_;
  std::optional<Document> stored_;
  std::string stamp_;  ///< The stamp of the version of the file that this job last saw.
};

}  // namespace prospect
