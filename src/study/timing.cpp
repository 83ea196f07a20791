#include "study/timing.hpp"

#include <fmt/format.h>

#include "model/fitted_model.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

constexpr std::array<std::pair<layout::Reals layout::Timing::*, double Usage::*>, 9> kUsageFigures =
    {{{&layout::Timing::seconds, &Usage::wall},
      {&layout::Timing::busy_seconds, &Usage::busy},
      {&layout::Timing::task_cpu_seconds, &Usage::task_cpu},
      {&layout::Timing::other_cpu_seconds, &Usage::other_cpu},
      {&layout::Timing::dispatches, &Usage::dispatches},
      {&layout::Timing::tasks, &Usage::tasks},
      {&layout::Timing::pairs, &Usage::pairs},
      {&layout::Timing::bytes_sent, &Usage::bytes},
      {&layout::Timing::messages, &Usage::messages}}};

/// Gives every rank the same phases: the query, fitting and choosing, and then the master's jobs.
/// Choosing is the master's time that is left after fitting and the jobs.
void align_phases(std::vector<RankUsage>& ranks, const Usage& whole, const Usage& fitting) {
  Texts phases = {std::string(Timing::kQuery), std::string(Timing::kFitting),
                  std::string(Timing::kChoosing)};
  const Index first_job = std::ssize(phases);
  phases.insert(phases.end(), ranks[0].phases.begin(), ranks[0].phases.end());
  for (RankUsage& rank : ranks) {
    std::vector<Usage> usage(phases.size());
    for (std::size_t i = 0; i < rank.phases.size(); ++i)
      usage[std::ranges::find(phases, rank.phases[i]) - phases.begin()] = rank.usage[i];
    const auto add_up = [&](Index first) {
      usage[0] = {};
      for (const auto& [field, figure] : kUsageFigures) {
        for (const Usage& part : std::span(usage).subspan(first)) usage[0].*figure += part.*figure;
      }
    };
    if (&rank == ranks.data()) {
      add_up(first_job);
      usage[1] = fitting;
      usage[2] = {.wall = whole.wall - fitting.wall - usage[0].wall,
                  .other_cpu = whole.other_cpu - fitting.other_cpu};
    }
    add_up(1);
    usage[0].wall = whole.wall;
    rank.phases = phases;
    rank.usage = std::move(usage);
  }
}

}  // namespace

Index Timing::cores() const {
  Index sum = 0;
  for (const RankUsage& rank : ranks) sum += rank.threads;
  return sum;
}

double Timing::idle(Index rank, Index phase) const {
  const Usage& usage = ranks[rank].usage[phase];
  return std::max(0.0, static_cast<double>(ranks[rank].threads) * seconds(phase) - usage.busy -
                           usage.other_cpu);
}

Timing time_query(Inputs inputs, Index repeats, Dispatcher& dispatcher) {
  const Options& options = inputs.options;
  const Index features = options.model.pca > 0 ? options.model.pca : inputs.table.features.cols();
  std::vector<Answer> answers;
  for (const auto& [row, value] : std::exchange(inputs.labels, {}))
    answers.push_back({Query::row(row), value});
  const Learner unfitted = inputs.take_learner({.ranks = &dispatcher});
  {  // An untimed fit warms the memory, as earlier queries do in a real run.
    Learner first = unfitted;
    first.tell(answers);
    static_cast<void>(first.risk());
  }

  dispatcher.start_meter();

  std::vector<Timing> all(repeats);
  for (Timing& timing : all) {
    Learner learner = unfitted;
    const double began = wall_seconds();
    const double cpu_before = dispatcher.cpu_between_jobs();
    const auto so_far = [&] {
      return Usage{.wall = wall_seconds() - began,
                   .other_cpu = dispatcher.cpu_between_jobs() - cpu_before};
    };
    learner.tell(answers);
    const Usage fitting = so_far();
    const auto picks = learner.ask();
    const Usage whole = so_far();
    if (picks.empty())
      throw InputError("every row is labelled, so there is no query to time; keep fewer labels");

    const FittedModel model = learner.model().fitted();
    const Index components = std::ssize(model.covariances());
    timing = {fmt::format("{}, {} features, {} labels, {} model, {}{}", inputs.table.name, features,
                          answers.size(), model.learned ? "learned" : "fixed", options.strategy,
                          options.batch > 1 ? fmt::format(", batch {}", options.batch) : ""),
              inputs.table.rows(),
              false,
              components,
              picks[0].query.rows[0],
              picks[0].score,
              dispatcher.read_meter()};
    align_phases(timing.ranks, whole, fitting);
  }
  std::ranges::sort(all, {}, [](const Timing& timing) { return timing.seconds(); });
  return all[(repeats - 1) / 2];
}

void append_timing(const Timing& timing, Document& document) {
  const Index count = document.get_or(layout::kTimingCount, 0);
  document.set(layout::kTimingCount, count + 1);
  const layout::Timing fields(count);
  document.set(fields.problem, timing.problem);
  document.set(fields.rows, timing.rows);
  document.set(fields.weak, timing.weak ? 1 : 0);
  document.set(fields.components, timing.components);
  document.set(fields.picked, timing.picked);
  document.set(fields.score, timing.score);
  document.set(fields.phases, timing.ranks[0].phases);

  const Index ranks = std::ssize(timing.ranks);
  const Index phases = std::ssize(timing.ranks[0].phases);
  const auto set_matrix = [&](const layout::Reals& field, auto figure) {
    Array<double> values{{}, ranks, phases};
    for (Index i = 0; i < ranks * phases; ++i)
      values.values.push_back(figure(i / phases, i % phases));
    document.set(field, values);
  };
  for (const auto& entry : kUsageFigures) {
    set_matrix(fields.*entry.first, [&](Index rank, Index phase) {
      return timing.ranks[rank].usage[phase].*entry.second;
    });
  }
  set_matrix(fields.idle_seconds,
             [&](Index rank, Index phase) { return timing.idle(rank, phase); });
  const auto set_list = [&]<class T>(const Field<Array<T>>& field, T RankUsage::*figure) {
    std::vector<T> values;
    for (const RankUsage& rank : timing.ranks) values.push_back(rank.*figure);
    document.set(field, {values});
  };
  set_list(fields.threads, &RankUsage::threads);
  set_list(fields.peak_bytes, &RankUsage::peak_bytes);
  set_list(fields.pss_bytes, &RankUsage::pss_bytes);
}

std::vector<Timing> load_timings(const Document& document) {
  std::vector<Timing> all;
  for (Index i = 0; i < document.get(layout::kTimingCount); ++i) {
    const layout::Timing fields(i);
    Timing timing{document.get(fields.problem),
                  document.get(fields.rows),
                  document.get(fields.weak) != 0,
                  document.get(fields.components),
                  document.get(fields.picked),
                  document.get(fields.score),
                  {}};
    const auto& phases = document.get(fields.phases);
    const auto& threads = document.get(fields.threads);
    document.require(threads.rows > 0 && !phases.empty(), fields.phases);
    for (Index rank = 0; rank < threads.rows; ++rank) {
      RankUsage& one = timing.ranks.emplace_back(
          RankUsage{phases, std::vector<Usage>(phases.size()), threads.values[rank],
                    document.list(fields.peak_bytes, threads.rows)[rank],
                    document.list(fields.pss_bytes, threads.rows)[rank]});
      for (const auto& [field, figure] : kUsageFigures) {
        const double* line =
            document.array(fields.*field, threads.rows, std::ssize(phases)).row(rank);
        for (Usage& usage : one.usage) usage.*figure = *line++;
      }
    }
    all.push_back(std::move(timing));
  }
  document.require(!all.empty(), layout::kTimingCount);
  return all;
}

}  // namespace prospect
