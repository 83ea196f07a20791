#include <fmt/format.h>

#include "base/option_values.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "prospect/error.hpp"
#include "store/checkpoint.hpp"
#include "study/timing.hpp"
#include "table/generate.hpp"

namespace prospect {
namespace {

/// Returns the exponent e of --weak: the pool has rows * cores^e rows.
double weak_exponent(const Arguments& arguments) {
  return one_of<double>("weak", arguments.text("weak").value_or("none"),
                        {{"none", 0}, {"pairs", 0.5}, {"rows", 1}});
}

Inputs bench_inputs(const Context& context) {
  const Arguments& arguments = context.arguments;
  const Generator* generator =
      find_generator(arguments.operands().empty() ? "waveform" : arguments.operand("table"));
  if (generator == nullptr) {
    for (const char* name : {"rows", "labelled", "features", "weak"}) {
      if (arguments.text(name))
        throw InputError(
            fmt::format("--{} is for a synthetic table; leave it out for a file", name));
    }
    return read_inputs(context);
  }
  const Options options = read_options(arguments);
  const Index features = arguments.count("features", generator->features, kMostGeneratedFeatures)
                             .value_or(generator->features);
  const double asked = static_cast<double>(
      arguments.count("rows", 2, kMostGeneratedValues / features).value_or(5000));
  const Index rows =
      std::llround(asked * std::pow(context.dispatcher.cores(), weak_exponent(arguments)));
  const Index labelled =
      arguments.count("labelled", 0, rows - 1).value_or(std::min<Index>(25, rows / 2));

  Rng rng(stream_seed(options.seed, "generate"));
  Table table = generate(*generator, rows, features, rng);
  keep_labels(table, labelled, rng);
  return load_inputs(std::move(table), {}, options, context.console.notes());
}

void write_timing(const Timing& timing, CsvWriter& csv) {
  csv.headings({"phase", "rank", "ranks", "threads", "rows", "seconds", "pairs_per_second",
                "idle_seconds", "task_cpu_seconds", "other_cpu_seconds", "dispatches", "tasks",
                "bytes_sent", "messages", "peak_bytes", "pss_bytes", "components", "row", "score"});
  csv.end_row();
  for (Index phase = 0; phase < std::ssize(timing.ranks[0].phases); ++phase) {
    const double pairs = timing.ranks[0].usage[phase].pairs;
    for (Index rank = 0; rank < std::ssize(timing.ranks); ++rank) {
      const RankUsage& one = timing.ranks[rank];
      const Usage& usage = one.usage[phase];
      csv << one.phases[phase] << rank << std::ssize(timing.ranks) << one.threads << timing.rows
          << timing.seconds(phase) << (pairs > 0 ? pairs / timing.seconds(phase) : std::nan(""))
          << timing.idle(rank, phase) << usage.task_cpu << usage.other_cpu << usage.dispatches
          << usage.tasks << usage.bytes << usage.messages << one.peak_bytes << one.pss_bytes
          << timing.components << timing.picked << timing.score;
      csv.end_row();
    }
  }
}

void execute_bench(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output output(arguments);
  check_destination(arguments, "checkpoint");
  const auto path = arguments.text("checkpoint");
  // Opening the checkpoint here refuses a file of another kind before any work is done.
  if (path) static_cast<void>(Checkpoint(*path, FileKind::kScaling, {}, std::nullopt));
  const Index repeats = arguments.count("repeats", 1, 10'000).value_or(3);

  Timing timing = time_query(bench_inputs(context), repeats, context.dispatcher);
  timing.weak = weak_exponent(arguments) > 0;
  write_timing(timing, output.csv());
  output.finish();
  if (!path) return;
  Checkpoint checkpoint(*path, FileKind::kScaling, {}, std::nullopt);
  Document document = checkpoint.stored().value_or(checkpoint.blank());
  append_timing(timing, document);
  checkpoint.save(document);
}

}  // namespace

Command bench_command() {
  return {"bench",
          "[TABLE]",
          "time the phases of a query, for scaling studies",
          "TABLE is a file or a synthetic table (default waveform). Times one query on the\n"
          "loaded pool, and prints a line for each phase and rank; the phase `query` is the\n"
          "whole. Each call adds its timing to --checkpoint, which `prospect report` draws.\n",
          "mpirun -np 4 prospect bench --rows 50000 --search exhaustive --checkpoint scaling.h5",
          {{"Options",
            {{"rows", "M", "how many rows a synthetic table has (default 5000)"},
             {"labelled", "N", "how many of them have a label (default 25)"},
             {"features", "D", "the total number of features; the extra ones are noise"},
             {"weak", "WHAT",
              "grow the table with the cores, keeping the `pairs` or the `rows` per core constant"},
             {"repeats", "R", "time this many queries, and keep the median (default 3)"},
             {"checkpoint", "FILE", "the HDF5 file that collects the timings"}}},
           table_options(),
           model_options(),
           strategy_options()},
          execute_bench};
}

}  // namespace prospect
