// Every parser of users' files, for libFuzzer and for the test that replays its corpus.
#include "fuzz/parsers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "base/catalogue.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "prospect/error.hpp"
#include "table/bounds_file.hpp"
#include "table/row_files.hpp"
#include "table/stream_reader.hpp"

namespace prospect::test {
namespace {

void insist(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

void insist_printable(const std::string& text) {
  insist(printable(text) == text, "a message holds a control character");
}

/// The path of a file in memory that holds just these bytes.
std::string as_file(const std::string& bytes) {
  static const int file = memfd_create("fuzzed", MFD_CLOEXEC);
  insist(
      ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "cannot write the input");
  return "/proc/self/fd/" + std::to_string(file);
}

const Table& known_pool() {
  static const Table pool = [] {
    CsvReader csv("pool", "id,x,hue,label\na,1,red,0\nb,2,red,1\nc,3,blue,\n");
    return read_table(csv, {.id_column = "id"}, insist_printable);
  }();
  return pool;
}

bool takes(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const InputError& error) {
    insist_printable(error.what());
    return false;
  }
}

void parse_table(const std::string& bytes) {
  const Table table = read_table(as_file(bytes), {}, insist_printable);
  insist(table.features.allFinite() && table.features.rows() == table.rows() &&
             table.features.cols() == std::ssize(table.feature_names()),
         "the table is unsound");
  const std::vector<LabelCells> cells = {labels_of(table)};
  static_cast<void>(Classes::infer(cells, insist_printable).labels(cells));
}

/// The bytes may be any one of the files that go with a pool.
void parse_companion(const std::string& bytes) {
  const std::string path = as_file(bytes);
  const Table& pool = known_pool();
  const std::array taken = {takes([&] { read_table_like(path, pool, {}, insist_printable); }),
                            takes([&] { read_row_list(path, pool, {}); }),
                            takes([&] { read_label_file(path, pool, {}); }),
                            takes([&] { read_judgements(path, pool); }),
                            takes([&] { read_cost_matrix(path, classes_of_cost_matrix(path)); }),
                            takes([&] { read_bounds(path); })};
  if (std::ranges::count(taken, true) == 0) throw InputError("it is none of them");
}

void parse_stream(const std::string& bytes) {
  std::string_view rest = bytes;
  const auto next_lines = [&] {
    const std::size_t whole = whole_records(rest.substr(0, 40));
    std::string lines(rest.substr(0, whole > 0 ? whole : rest.size()));
    rest.remove_prefix(lines.size());
    return lines;
  };
  for (StreamReader reader(next_lines, known_pool(), {}); !reader.ahead().empty();)
    insist(reader.take().features.allFinite(), "a row is not finite");
}

void parse_options(const std::string& bytes) {
  const Arguments arguments("run", {"--config", as_file(bytes)},
                            {{"",
                              {{"config", "FILE", ""},
                               {"strategy", "NAME", ""},
                               {"seed", "N", ""},
                               {"mean", "M", ""},
                               {"all", "", ""}}}},
                            {"runs"});
  static_cast<void>(
      std::tuple(arguments.count("seed", 0), arguments.number("mean"), arguments.flag("all")));
  const Catalogue catalogue{"thing", "things", {{"a", "", {{"b", "1", ""}, {"c", "", ""}}}}};
  const auto parsed = catalogue.parse(arguments.text("strategy").value_or("a"), {});
  static_cast<void>(catalogue.text(parsed.first, parsed.second));
}

}  // namespace

bool try_parser(const std::string& parser, const std::string& bytes) {
  // A file's kind is told by its start, so the first four differ only in their corpus.
  static const std::map<std::string, void (*)(const std::string&)> parsers = {
      {"delimited", parse_table}, {"arff", parse_table},          {"libsvm", parse_table},
      {"npy", parse_table},       {"companion", parse_companion}, {"stream", parse_stream},
      {"options", parse_options}};
  return takes([&] { parsers.at(parser)(bytes); });
}

}  // namespace prospect::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  prospect::test::try_parser(std::getenv("PROSPECT_PARSER"), {data, size});
  return 0;
}
