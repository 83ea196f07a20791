#include <fmt/format.h>

#include <map>

#include "report/plot.hpp"
#include "report/report.hpp"
#include "study/timing.hpp"

namespace prospect {
namespace {

/// Sweeps holds the lines of one chart, by their names in the legend.
using Sweeps = std::map<std::string, Polyline>;

/// Draws the lines that have two different x, and returns nothing if none has. With `relative`,
/// each point shows the line's first y over its own, which is an efficiency.
Markup sweep_chart(const Sweeps& sweeps, const std::string& x, const std::string& y, bool relative,
                   std::string_view caption) {
  std::vector<Polyline> lines;
  Markup legend;
  for (const auto& [name, points] : sweeps) {
    Polyline line = points;
    std::ranges::sort(line);
    if (line.front()[0] == line.back()[0]) continue;
    const double first = line[0][1];
    for (Point& point : line) point[1] = relative ? first / point[1] : point[1];
    legend += legend_entry(series_pen(std::ssize(lines)), name);
    lines.push_back(line);
  }
  if (lines.empty()) return {};
  Axis share = axis_around(y, lines);
  share.least = 0;
  Plot plot(log_axis_around(x, lines, 0), relative ? share : log_axis_around(y, lines, 1));
  for (Index i = 0; i < std::ssize(lines); ++i) {
    plot.line(lines[i], series_pen(i));
    plot.dots(lines[i], series_pen(i).colour);
  }
  return element("div", plot.figure(caption) += element("div", legend, "legend"));
}

Markup sweep_charts(const std::vector<Timing>& timings) {
  Sweeps strong;
  Sweeps work;
  Sweeps weak;
  Sweeps sizes;
  for (const Timing& one : timings) {
    const auto cores = static_cast<double>(one.cores());
    if (one.weak) {
      weak[one.problem].push_back({cores, one.seconds()});
      continue;
    }
    const std::string name = fmt::format("{} rows: {}", one.rows, one.problem);
    strong[name].push_back({cores, one.seconds()});
    work[name].push_back({cores, cores * one.seconds()});
    sizes[fmt::format("{} cores: {}", one.cores(), one.problem)].push_back(
        {static_cast<double>(one.rows), one.seconds()});
  }
  Markup charts =
      sweep_chart(strong, "cores", "seconds", false, "Strong scaling: the time of a query");
  charts += sweep_chart(work, "cores", "efficiency", true,
                        "Strong scaling: efficiency, against the fewest cores");
  charts += sweep_chart(weak, "cores", "efficiency", true,
                        "Weak scaling: efficiency, against the fewest cores");
  charts += sweep_chart(sizes, "rows", "seconds", false, "Time by the size of the pool");
  return element("div", charts, "charts");
}

std::string megabytes(double bytes) { return fixed(bytes / 1e6, 1); }

Markup timing_section(const Timing& timing) {
  const Texts& names = timing.ranks[0].phases;
  std::vector<Texts> phases = {
      {"Phase", "Seconds", "Million pairs a second", "Idle, %", "Sent, MB"}};
  for (Index phase = 0; phase < std::ssize(names); ++phase) {
    double idle = 0;
    double sent = 0;
    for (Index rank = 0; rank < std::ssize(timing.ranks); ++rank) {
      idle += timing.idle(rank, phase);
      sent += timing.ranks[rank].usage[phase].bytes;
    }
    const double seconds = timing.seconds(phase);
    const double pairs = timing.ranks[0].usage[phase].pairs;
    phases.push_back(
        {names[phase], fixed(seconds, 4), pairs > 0 ? fixed(pairs / seconds / 1e6, 0) : "",
         fixed(100 * idle / (seconds * static_cast<double>(timing.cores())), 0), megabytes(sent)});
  }
  std::vector<Texts> ranks = {
      {"Rank", "Threads", "Idle seconds", "Sent, MB", "Messages", "Peak resident, MB"}};
  for (Index rank = 0; rank < std::ssize(timing.ranks); ++rank) {
    const RankUsage& one = timing.ranks[rank];
    ranks.push_back({std::to_string(rank), std::to_string(one.threads), fixed(timing.idle(rank), 4),
                     megabytes(one.usage[0].bytes), fixed(one.usage[0].messages, 0),
                     megabytes(one.peak_bytes)});
  }
  Markup section = element(
      "summary", fmt::format("{:.3g} s on {} rank(s), {} core(s); {} rows: {}", timing.seconds(),
                             timing.ranks.size(), timing.cores(), timing.rows, timing.problem));
  section += table(phases);
  return element("details", section += table(ranks));
}

}  // namespace

std::string scaling_page(const Document& document) {
  const std::vector<Timing> timings = load_timings(document);
  Markup body = element("p",
                        "A core is a thread of a rank. Ranks that share real cores show the cost "
                        "of that, not a speed-up.",
                        "remark");
  body += sweep_charts(timings);
  body += element("h2", "Each timing, by phase and by rank");
  for (const Timing& timing : timings) body += timing_section(timing);
  return page("Scaling study", body);
}

}  // namespace prospect
