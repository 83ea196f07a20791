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

/// Throws InputError, naming the difference, unless the document agrees with each entry.
void check_identity(const Document& document, const std::string& path, const Identity& identity);

/// The file at `path`, if there is one. Throws InputError, naming the difference, unless it is of
/// this kind and identity.
std::optional<Document> resume_document(const std::string& path, const std::string& kind,
                                        const Identity& identity);

/// The learner's labels and model, as the group /model. Priors and sites give back each posterior
/// bit for bit.
void store_model(const Learner& learner, Document& document);
void load_model(const Document& document, const MatrixView& pool, Learner& learner);

}  // namespace prospect
