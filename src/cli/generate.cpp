#include "table/generate.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

void execute_generate(const Context& context) {
  const Arguments& arguments = context.arguments;
  const Generator* generator = find_generator(arguments.operand("name"));
  if (generator == nullptr) {
    std::vector<std::string> names;
    for (const Generator& known : generators()) names.push_back(known.name);
    throw InputError(fmt::format("there is no synthetic table {}; the tables are {}",
                                 quote(arguments.operand("name")), quote_all(names)));
  }
  constexpr Index kMostValues = 2'000'000'000;
  const Index features =
      arguments.count("features", generator->features, 100'000).value_or(generator->features);
  const Index rows =
      arguments.count("rows", 1, kMostValues / features).value_or(generator->default_rows);
  const auto labelled = arguments.count("labelled", 0, rows);
  Output output(arguments);

  Rng rng(stream_seed(read_seed(arguments), "generate"));
  Table table = generate(*generator, rows, features, rng);
  if (labelled) keep_labels(table, *labelled, rng);
  write_table(table, output.csv());
  output.finish();
}

}  // namespace

Command generate_command() {
  std::string details = "Tables:\n";
  for (const Generator& generator : generators()) {
    details += fmt::format("  {:<15}{}\n", generator.name, generator.help);
  }
  return {"generate",
          "NAME",
          "write a synthetic table",
          details,
          "prospect generate waveform --rows 5000 --labelled 25 --output pool.csv",
          {{"Options",
            {{"rows", "M", "how many rows (default: as published)"},
             {"labelled", "N", "keep only this many labels (default: all)"},
             {"features", "D", "features in all; those added are noise"}}}},
          execute_generate};
}

}  // namespace prospect
