#include "study/study_checkpoint.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace prospect {
namespace {

void add_runs(const Document& part, Document& all) {
  for (const auto& [name, value] : part.values()) {
    if (!all.has(name)) all.set(name, value);
    const auto* theirs = std::get_if<Array<double>>(&value);
    if (theirs == nullptr || !(name.starts_with("curves/") || name.starts_with("top/"))) continue;
    Array<double> ours = all.get<Array<double>>(name);
    part.require(ours.columns == theirs->columns, name);
    ours.rows = std::max(ours.rows, theirs->rows);
    ours.values.resize(ours.rows * ours.columns, std::nan(""));
    std::ranges::transform(ours.values, theirs->values, ours.values.begin(),
                           [](double a, double b) { return std::isnan(a) ? b : a; });
    all.set(name, std::move(ours));
  }
}

}  // namespace

StudyCheckpoint::StudyCheckpoint(const Runs& runs, FileKind kind, const Identity& identity,
                                 int ranks)
    : document_(kind) {
  if (!runs.checkpoint) return;
  checkpoint_.emplace(*runs.checkpoint, kind, identity, ranks);
  document_ = checkpoint_->stored().value_or(checkpoint_->blank());
  if (!resumed() || tally(document_).runs <= runs.count) return;
  throw InputError(
      fmt::format("--runs is {}, but {} holds {}; give that many or more, or another --checkpoint",
                  runs.count, printable(*runs.checkpoint), tally(document_).runs));
}

void StudyCheckpoint::save(const std::function<void()>& store) {
  saved_ = wall_seconds();
  if (!checkpoint_) return;
  store();
  checkpoint_->save(document_);
}

Tally tally(const Document& study) {
  const Index runs = study.get<Array<double>>("top/cost").rows;
  std::vector<bool> made(runs, true);
  for (std::size_t i = 0; i < study.get<Texts>("strategies").size(); ++i) {
    const std::string name = fmt::format("curves/{}/cost", i);
    const auto& costs = study.get<Array<double>>(name);
    study.require(costs.rows == runs && costs.columns > 0, name);
    for (Index run = 0; run < runs; ++run) made[run] = made[run] && !std::isnan(*costs.row(run));
  }
  return {std::count(made.begin(), made.end(), true), runs};
}

Tally merge_studies(const std::vector<std::string>& parts, const std::string& path) {
  const Document first = read_checkpoint(parts.at(0));
  const Identity identity = identity_of(first);
  if (!is_study(first.kind())) {
    throw InputError(fmt::format("{} holds a {}; only studies can be merged", printable(parts[0]),
                                 name_of(first.kind())));
  }
  Checkpoint merged(path, first.kind(), identity, 1);
  Document all = merged.stored().value_or(first);
  for (const std::string& name : parts) {
    const Document part = read_checkpoint(name);
    Identity theirs = identity_of(part);
    for (const auto& entry : identity) theirs.try_emplace(entry.first);
    for (const auto& [key, value] : theirs) {
      if (part.kind() == first.kind() && value == (identity.contains(key) ? identity.at(key) : ""))
        continue;
      const std::string what = part.kind() != first.kind()   ? "their kind"
                               : key.starts_with("options/") ? "--" + key.substr(8)
                                                             : "their table";
      throw InputError(fmt::format("{} and {} differ in {}; merge only the parts of one study",
                                   printable(parts[0]), printable(name), what));
    }
    add_runs(part, all);
  }
  merged.save(all);
  return tally(all);
}

}  // namespace prospect
