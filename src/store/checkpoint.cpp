#include "store/checkpoint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/fingerprint.hpp"
#include "base/text.hpp"
#include "gp/prior.hpp"
#include "model/hyperprior.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Returns a file's inode and size, or "" if there is no file. Each save makes a new file, so the
/// stamp differs from one version to the next.
std::string stamp_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? fmt::format("{} {}", status.st_ino, status.st_size)
                                          : "";
}

std::string text_of(const std::optional<double>& value) {
  return value ? fmt::format("{}", *value) : "";
}

[[noreturn]] void refuse_difference(const std::string& path, const std::string& name,
                                    const std::string& stored, const std::string& given) {
  const auto shown = [](const std::string& value) {
    return value.empty() ? "unset" : quote(value);
  };
  if (name == layout::option("oracle").text) {  // It holds the kind of oracle, not the command.
    throw InputError(fmt::format(
        "{} gets its labels by {}, and cannot go on by {}; give them as before, or give another "
        "--checkpoint to add or drop --oracle",
        printable(path), shown(stored), shown(given)));
  }
  throw InputError(
      name.starts_with(layout::kOptions.text)
          ? fmt::format(
                "{} was made with --{} {}, but it is now {}; go back to that value, or give "
                "another --checkpoint",
                printable(path), name.substr(layout::kOptions.text.size()), shown(stored),
                shown(given))
          : fmt::format("{} was made from a table with other {} ({}; now {}); give that table and "
                        "the same column options, or another --checkpoint",
                        printable(path), name.substr(layout::kInputs.text.size()), shown(stored),
                        shown(given)));
}

/// Throws the error for a checkpoint of which only the previous version, the spare, is left. A new
/// start would buy every label again, and its second save would replace the spare.
[[noreturn]] void refuse_missing(const std::string& path, const std::string& calls) {
  std::error_code ignored;
  throw InputError(fmt::format(
      "{0} is missing, but its spare {1} is there{2}. Copy the spare to {0} to go on, or remove "
      "the spare to start afresh",
      printable(path), printable(previous_of(path)),
      std::filesystem::is_directory(calls, ignored)
          ? fmt::format(", and the call folders in {} hold the answers", printable(calls))
          : ""));
}

/// Returns the entries on which a job must agree with a stored run in order to resume it: its own,
/// and an empty one for each that only the file has, less those that may still change.
Identity identity_to_check(const Document& stored, Identity identity) {
  for (const auto& entry : identity_of(stored)) identity.try_emplace(entry.first);
  if (stored.has(layout::history::kState)) {
    // The options that say how answers are read may change until there is an answer.
    if (std::ranges::count(stored.get(layout::history::kState), "labelled") == 0) {
      for (const char* name : {"threshold", "positive", "learn-from", "classes"})
        identity.erase(layout::option(name));
    }
    // A run that learns from numbers keeps them, so they can be classed by another threshold.
    if (stored.get_or(layout::option("learn-from"), "") == "values") {
      for (const char* name : {"threshold", "positive"}) identity.erase(layout::option(name));
    }
  }
  // Version 1 of the default model had no --multiclass, so its runs may go on with either value.
  if (const auto multiclass = layout::option("multiclass");
      stored.get(layout::kDefaultModelVersion) == 1 && !stored.has(multiclass))
    identity.erase(multiclass);
  return identity;
}

}  // namespace

Identity identify(const Options& options) {
  const ModelOptions& model = options.model;
  return {
      {layout::option("scale"), model.standardise ? "standard" : "none"},
      {layout::option("length-scale"), fmt::format("{}", fmt::join(model.length_scale, ","))},
      {layout::option("signal-variance"), text_of(model.signal_variance)},
      {layout::option("mean"), text_of(model.mean == 0.0 ? std::nullopt : model.mean)},
      {layout::option("kernel"), name_of(model.kernel)},
      {layout::option("pca"), model.pca > 0 ? std::to_string(model.pca) : ""},
      {layout::option("relevance"), model.relevance ? "true" : ""},
      {layout::option("multiclass"),
       model.multiclass == Multiclass::kAuto ? "" : name_of(model.multiclass)},
      {layout::option("noise-variance"), text_of(model.noise_variance)},
      {layout::option("goal"), options.goal == GoalKind::kClassify ? "" : name_of(options.goal)},
      {layout::option("cost-fp"), text_of(options.costs.false_positive)},
      {layout::option("cost-fn"), text_of(options.costs.false_negative)},
      {layout::option("batch"), std::to_string(options.batch)},
      {layout::option("seed"), std::to_string(options.seed)}};
}

std::string identify(const CostMatrix& costs, const Options& options) {
  const CostMatrix plain =
      costs.classes() == 2 ? CostMatrix::of(options.costs) : CostMatrix::zero_one(costs.classes());
  return costs.values == plain.values ? "" : fingerprint(costs.values);
}

void check_identity(const Document& document, const std::string& path, const Identity& identity) {
  for (const auto& [field, given] : identity) {
    const std::string stored = document.get_or(field, "");
    if (stored != given) refuse_difference(path, field.text, stored, given);
  }
}

Document read_checkpoint(const std::string& path, const std::string& calls) {
  if (std::error_code ignored; !std::filesystem::exists(path, ignored) && !path.empty() &&
                               std::filesystem::exists(previous_of(path), ignored))
    refuse_missing(path, calls.empty() ? calls_of(path) : calls);
  try {
    Document document = Document::read(path);
    for (const Field<Index>& field : {layout::kReadingRules, layout::kDefaultModelVersion})
      document.set(field, document.get_or(field, 1));
    return document;
  } catch (const Document::Damaged& error) {
    const std::string previous = previous_of(path);
    try {
      Document::read(previous);
    } catch (const InputError&) {
      throw InputError(error.what());
    }
    throw InputError(
        fmt::format("{} is damaged, and was left as it is. The checkpoint before it, {}, is whole; "
                    "copy that over it to go on",
                    printable(path), printable(previous)));
  }
}

Identity identity_of(const Document& document) {
  Identity identity;
  for (const auto& [name, value] : document.values()) {
    if (name.starts_with(layout::kOptions.text) || name.starts_with(layout::kInputs.text))
      identity[layout::Text(name)] = document.get(layout::Text(name));
  }
  return identity;
}

Checkpoint::Checkpoint(std::string path, FileKind kind, const Identity& identity,
                       std::optional<int> ranks, const std::string& calls)
    : path_(std::move(path)), lock_(path_), blank_(kind), stamp_(stamp_of(path_)) {
  if (ranks) blank_.set(layout::kRanks, *ranks);
  blank_.set(layout::kReadingRules, kLatestReadingRules);
  blank_.set(layout::kDefaultModelVersion, kDefaultModelVersion);
  for (const auto& [field, value] : identity) blank_.set(field, value);

  // An empty file, as mktemp leaves one, counts as no file, unless it has a previous version.
  namespace fs = std::filesystem;
  std::error_code ignored;
  if ((!fs::exists(path_, ignored) || fs::is_empty(path_, ignored)) &&
      !fs::exists(previous_of(path_), ignored))
    return;
  stored_ = read_checkpoint(path_, calls);
  if (stored_->kind() != kind) {
    throw InputError(fmt::format("{} holds a {}, not a {}; give another --checkpoint",
                                 printable(path_), name_of(stored_->kind()), name_of(kind)));
  }
  if (stored_->get(layout::kDefaultModelVersion) > kDefaultModelVersion) {
    throw InputError(fmt::format(
        "{} was made by a later prospect, whose default model is another; go on with that version",
        printable(path_)));
  }
  for (const Field<Index>& field : {layout::kReadingRules, layout::kDefaultModelVersion})
    blank_.set(field, stored_->get(field));
  check_identity(*stored_, path_, identity_to_check(*stored_, identity));
}

void Checkpoint::save(const Document& document) {
  if (const std::string now = stamp_of(path_); now != stamp_ && !now.empty()) {
    throw std::runtime_error(fmt::format(
        "another job has written {} since this one did; run one at a time", printable(path_)));
  }
  document.write(path_, true);
  stamp_ = stamp_of(path_);
}

}  // namespace prospect
