#include "table/generate.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "prospect/error.hpp"
#include "table/arrays.hpp"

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

  const Index features = arguments.count("features", generator->features, kMostGeneratedFeatures)
                             .value_or(generator->features);
  const Index rows =
      arguments.count("rows", 1, kMostGeneratedValues / features).value_or(generator->default_rows);
  const auto labelled = arguments.count("labelled", 0, rows);
  const std::string path = arguments.text("output").value_or("");
  std::optional<Output> output;
  if (!names_array_file(path)) output.emplace(arguments);
  if (const auto labels = arguments.text("labels");
      labels && !(lowercase(path).ends_with(".npy") && lowercase(*labels).ends_with(".npy"))) {
    throw InputError(
        "--labels is for a .npy table, and is a .npy file too; other formats hold their own "
        "labels");
  }
  check_destination(arguments, "labels");
  if (!output) check_destination(arguments, "output");

  Rng rng(stream_seed(read_seed(arguments), "generate"));
  Table table = generate(*generator, rows, features, rng);
  if (labelled) keep_labels(table, *labelled, rng);
  if (output) {
    write_table(table, output->csv());
    return output->finish();
  }
  const std::string labels = arguments.text("labels").value_or(
      std::filesystem::path(path).replace_extension(".labels.npy"));
  write_array_table(table, path, labels);
  if (lowercase(path).ends_with(".npy"))
    context.console.note(
        fmt::format("the labels are in {}; give it as --labels", printable(labels)));
}

}  // namespace

Command generate_command() {
  std::string details =
      "The format follows the name of --output: CSV, .tsv, .npy or .h5.\n\nTables:\n";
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
             {"features", "D", "the total number of features; the extra ones are noise"},
             {"labels", "FILE", "where the labels of a .npy table go (default NAME.labels.npy)"}}}},
          execute_generate};
}

}  // namespace prospect
