#include "table/stream_reader.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>

#include "base/limits.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/gaps.hpp"

namespace prospect {

CsvReader::Source live_input(std::function<void()> idle) {
  return [idle = std::move(idle), held = std::string(), first = true]() mutable {
    std::size_t whole = 0;
    while (whole == 0) {
      idle();
      if (stop_requested() == Stop::kSoon && !first) return std::string();
      if (stop_requested() != Stop::kNone) throw Cancelled();
      pollfd input{STDIN_FILENO, POLLIN, 0};
      if (poll(&input, 1, 100) <= 0) continue;
      std::array<char, 65'536> piece{};
      const ssize_t count = ::read(STDIN_FILENO, piece.data(), piece.size());
      if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
      if (count < 0)
        throw InputError("cannot read standard input: " + std::generic_category().message(errno));
      if (count == 0) return std::exchange(held, {});
      held.append(piece.data(), count);
      if (std::exchange(first, false) && held.find('\0') != std::string::npos)
        throw InputError(
            "standard input is packed or UTF-16; pipe it through gunzip or iconv first");
      whole = whole_records(held);
      kCellLimit.check((held.size() - whole) / 16, "a line of standard input");
    }
    std::string lines = held.substr(0, whole);
    held.erase(0, whole);
    return lines;
  };
}

StreamReader::StreamReader(CsvReader::Source source, const Table& pool, const TableOptions& options)
    : options_(options),
      csv_("standard input", std::move(source), options.reading),
      encode_(csv_, pool, options.impute),
      label_(csv_.find(pool.label_name)),
      id_(options.id_column ? csv_.find(*options.id_column) : std::nullopt) {}

StreamLine StreamReader::read() {
  const auto label_in = [&](Index column) {
    return options_.marks_unlabelled(csv_.cell(column)) ? "" : csv_.cell(column);
  };
  StreamLine line{.place = csv_.place()};
  if (csv_.cells().size() == 3 && csv_.cell(0) == "label") {
    const double row = parse_number(csv_.cell(1)).value_or(-1);
    if (!(row >= 0 && row < 1e15 && row == std::floor(row)))
      throw InputError(csv_.place() + ": a late answer is label,ROW,TEXT, with the row's number");
    line.answered_row = std::llround(row);
    line.label = label_in(2);
    return line;
  }
  csv_.check_width();
  Matrix features(1, encode_.width());
  encode_(features.data());
  fill_gaps(encode_.columns(), features, "", [&](const std::string&) { ++imputed_; });
  line.features = features.row(0);
  if (label_) line.label = label_in(*label_);
  if (id_) line.id = csv_.cell(*id_);
  Table row;
  row.kept_names = csv_.header();
  row.ids = {line.id};
  row.decimal_commas = csv_.has_decimal_commas();
  for (const std::string_view cell : csv_.cells()) row.kept.add(cell);
  line.text = rows_as_csv(row, {0});
  return line;
}

const std::deque<StreamLine>& StreamReader::ahead() {
  constexpr std::size_t kMostAhead = 48;
  try {
    while (!fault_ && (queue_.empty() || (queue_.size() < kMostAhead && csv_.ready())) &&
           csv_.next_record())
      queue_.push_back(read());
  } catch (const InputError&) {
    fault_ = std::current_exception();
  }
  if (queue_.empty() && fault_) std::rethrow_exception(fault_);
  return queue_;
}

void StreamReader::note_repairs(const Notes& notes) const {
  encode_.note_unknown_categories(notes);
  if (imputed_ > 0)
    notes(fmt::format("{}: in {} row(s), missing numbers were imputed by the pool's means",
                      csv_.name(), imputed_));
}

StreamLine StreamReader::take() {
  StreamLine line = std::move(queue_.front());
  queue_.pop_front();
  return line;
}

}  // namespace prospect
