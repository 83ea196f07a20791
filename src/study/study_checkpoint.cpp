#include "study/study_checkpoint.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace prospect {
namespace {

/// Adds a part's runs to `all`: its curves fill the entries that are still NaN, and any other value
/// is copied if `all` lacks it.
void add_runs(const Document& part, Document& all) {
  for (const auto& [name, value] : part.values()) {
    if (!all.has(Path(name))) all.set(Field<Document::Value>(name), value);
    const auto* theirs = std::get_if<Array<double>>(&value);
    if (theirs == nullptr ||
        !(name.starts_with(layout::kCurves.text) || name.starts_with(layout::kTop.group)))
      continue;
    const layout::Reals field(name);
    Array<double> ours = all.get(field);
    part.require(ours.columns == theirs->columns, field);
    ours.rows = std::max(ours.rows, theirs->rows);
    ours.values.resize(ours.rows * ours.columns, std::nan(""));
    std::ranges::transform(ours.values, theirs->values, ours.values.begin(),
                           [](double a, double b) { return std::isnan(a) ? b : a; });
    all.set(field, std::move(ours));
  }
}

/// Returns what keeps two files from being parts of one study, in words. It is empty if they are.
std::string difference_between(const Document& a, const Document& b) {
  if (a.kind() != b.kind()) return "their kind";
  Identity both = identity_of(a);
  both.merge(identity_of(b));
  for (const auto& [field, value] : both) {
    if (a.get_or(field, "") == b.get_or(field, "")) continue;
    const std::string& options = layout::kOptions.text;
    return field.text.starts_with(options) ? "--" + field.text.substr(options.size())
                                           : "their table";
  }
  return a.get(layout::kDefaultModelVersion) == b.get(layout::kDefaultModelVersion)
             ? ""
             : "the version of their default model";
}

}  // namespace

StudyCheckpoint::StudyCheckpoint(const Runs& runs, FileKind kind, const Identity& identity,
                                 int ranks)
    : document_(kind) {
  if (!runs.checkpoint) return;
  checkpoint_.emplace(*runs.checkpoint, kind, identity, ranks);
  document_ = checkpoint_->stored().value_or(checkpoint_->blank());
  if (!resumed() || count_runs(document_).runs <= runs.count) return;
  throw InputError(
      fmt::format("--runs is {}, but {} holds {}; give that many or more, or another --checkpoint",
                  runs.count, printable(*runs.checkpoint), count_runs(document_).runs));
}

void StudyCheckpoint::save(const std::function<void()>& store) {
  saved_ = wall_seconds();
  if (!checkpoint_) return;
  store();
  checkpoint_->save(document_);
}

RunCount count_runs(const Document& study) {
  const Index runs = study.get(layout::kTop.cost).rows;
  std::vector<bool> made(runs, true);
  for (std::size_t i = 0; i < study.get(layout::kStrategies).size(); ++i) {
    const auto& costs = study.get(layout::curves(i).cost);
    study.require(costs.rows == runs && costs.columns > 0, layout::curves(i).cost);
    for (Index run = 0; run < runs; ++run) made[run] = made[run] && !std::isnan(*costs.row(run));
  }
  return {std::count(made.begin(), made.end(), true), runs};
}

RunCount merge_studies(const std::vector<std::string>& parts, const std::string& path) {
  const Document first = read_checkpoint(parts.at(0));
  if (!is_study(first.kind())) {
    throw InputError(fmt::format("{} holds a {}; only studies can be merged", printable(parts[0]),
                                 name_of(first.kind())));
  }
  Checkpoint merged(path, first.kind(), identity_of(first), 1);
  // A new file takes the first part's reading rules, by which its fingerprints were made.
  Document all = merged.stored().value_or(first);
  for (const std::string& name : parts) {
    const Document part = read_checkpoint(name);
    if (const std::string what = difference_between(first, part); !what.empty()) {
      throw InputError(fmt::format("{} and {} differ in {}; merge only the parts of one study",
                                   printable(parts[0]), printable(name), what));
    }
    add_runs(part, all);
  }
  merged.save(all);
  return count_runs(all);
}

}  // namespace prospect
