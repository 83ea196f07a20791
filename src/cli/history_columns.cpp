#include "cli/history_columns.hpp"

namespace prospect {

HistoryColumns::HistoryColumns(const Identity& run) {
  const auto option = [&](const char* name) {
    const auto found = run.find(layout::option(name));
    return found != run.end() ? found->second : "";
  };
  if (!option("learn-from").empty()) {
    columns_ = {{"value", &Entry::value},
                {"share", &Entry::share},
                {"share_low", &Entry::share_low},
                {"share_high", &Entry::share_high},
                {"share_sample_error", &Entry::sample_error}};
  }
  if (option("goal") == name_of(GoalKind::kFind)) {
    columns_.emplace_back("found", &Entry::found);
    if (option("bounds").empty()) columns_.emplace_back("recall", &Entry::recall);
  }
  if (!option("audit-share").empty()) {
    columns_.insert(columns_.end(), {{"audited", &Entry::audited},
                                     {"cost", &Entry::cost},
                                     {"cost_low", &Entry::cost_low},
                                     {"cost_high", &Entry::cost_high}});
  }
}

Texts HistoryColumns::headings(Texts usual) const {
  for (const auto& [heading, figure] : columns_) usual.push_back(heading);
  return usual;
}

void HistoryColumns::write(const Entry& entry, CsvWriter& csv) const {
  for (const auto& [heading, figure] : columns_) csv << entry.*figure;
}

void HistoryColumns::write_latest(const History& history, CsvWriter& csv) const {
  for (const auto& [heading, figure] : columns_) {
    const Entry* last = latest_with(history, figure);
    csv << (last != nullptr ? last->*figure : Entry::kUnknown);
  }
}

}  // namespace prospect
