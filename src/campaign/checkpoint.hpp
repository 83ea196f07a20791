// What makes a stored run the same run, and the learner's state within it.
#pragma once

#include <map>

#include "campaign/learner.hpp"
#include "store/store.hpp"
#include "table/table.hpp"

namespace prospect {

/// All that decides a result, as text, by its path in the file: "options/seed", "pool/features".
/// An option that was not given is empty or absent, so files stay valid as options are added.
using Identity = std::map<std::string, std::string>;

/// Of all the options but the strategy.
Identity identify(const Options& options);

/// A new document that records its identity.
Document start_document(const std::string& kind, const Identity& identity, int ranks);

/// The file at `path`, if there is one. Throws InputError, naming the difference, unless it is of
/// this kind and identity.
std::optional<Document> resume_document(const std::string& path, const std::string& kind,
                                        const Identity& identity);

/// As the group /model.
void store_fits(const std::vector<Learner::Fit>& fits, Document& document);
std::vector<Learner::Fit> load_fits(const Document& document, Index features, Index labels);

}  // namespace prospect
