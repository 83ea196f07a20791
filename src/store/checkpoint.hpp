// What makes a stored run the same run, and the file that it is kept in.
#pragma once

#include <map>

#include "base/labels.hpp"
#include "store/files.hpp"
#include "store/store.hpp"

namespace prospect {

/// All that decides a result, as text, by its path in the file: "options/seed", "pool/features".
/// An option that was not given is empty or absent, so files stay valid as options are added.
using Identity = std::map<std::string, std::string>;

/// Of all the options but the strategy.
Identity identify(const Options& options);

/// Empty for the costs that --cost-fp and --cost-fn give, or that are all 1.
std::string identify(const CostMatrix& costs, const Options& options);

/// Throws InputError, naming the difference, unless the document agrees with each entry.
void check_identity(const Document& document, const std::string& path, const Identity& identity);

/// Document::read(). If the file is damaged or missing and its previous version is there, the error
/// says so. It also names the folder of the oracle's calls, which is `calls` or else the default.
Document read_checkpoint(const std::string& path, const std::string& calls = {});

/// The default folder of the calls of the run that is kept at `path`.
inline std::string calls_of(const std::string& path) { return path + ".calls"; }

/// The options and fingerprints that a file records.
Identity identity_of(const Document& document);

/// A file that one job writes again and again. It holds the lock, and keeps the previous version.
class Checkpoint {
 public:
  /// Throws InputError, naming the difference, if there is a file of another kind or identity,
  /// or if only its previous version is left. `calls` is as for read_checkpoint().
  Checkpoint(std::string path, FileKind kind, const Identity& identity, int ranks,
             const std::string& calls = {});

  /// What the file held at first, if there was one.
  [[nodiscard]] const std::optional<Document>& stored() const { return stored_; }

  /// Only the kind, the identity and the ranks.
  [[nodiscard]] const Document& blank() const { return blank_; }

  /// Throws if another job has written the file since, as it can where locks do not work.
  void save(const Document& document);

 private:
  std::string path_;
  WriteLock lock_;
  Document blank_;
  std::optional<Document> stored_;
  std::string stamp_;  ///< Of the version that this job last saw.
};

}  // namespace prospect
