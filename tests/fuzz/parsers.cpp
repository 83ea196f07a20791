// The fuzz targets, for libFuzzer and for the test that replays its corpus. Each folder of the
// corpus is named after a target in try_parser().
#include "fuzz/parsers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <boost/crc.hpp>
#include <cmath>
#include <map>

#include "base/catalogue.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "prospect/error.hpp"
#include "study/design.hpp"
#include "table/bounds_file.hpp"
#include "table/cost_matrix.hpp"
#include "table/density_files.hpp"
#include "table/inputs.hpp"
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

/// Returns the path of a file in memory that holds just these bytes.
std::string as_file(const std::string& bytes) {
  static const int file = memfd_create("fuzzed", MFD_CLOEXEC);
  insist(
      ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "cannot write the input");
  return "/proc/self/fd/" + std::to_string(file);
}

Table pool_from(const std::string& text, const TableOptions& options = {}) {
  CsvReader csv("pool", text);
  return read_table(csv, options, insist_printable);
}

/// Returns a pool whose rows are named by their ids.
const Table& pool_with_ids() {
  static const Table pool =
      pool_from("id,x,hue,label\na,1,red,0\nb,2,red,1\nc,3,blue,\n", {.id_column = "id"});
  return pool;
}

/// Returns a pool whose rows are named by number. It has dates, times, amounts, a gap, and a column
/// that gives no feature.
const Table& pool_with_notations() {
  static const Table pool = pool_from(
      "name,x,day,at,rate,pay,label\n"
      "s0,0.25,2024-03-01,06:30,8.5%,$950,0\n"
      "s1,NA,2024-03-02T10:20,07:00,1%,$70,1\n"
      "s2,7,2024-03-09,14:30,-2%,$12.50,\n");
  return pool;
}

/// Returns whether `parse` accepts its input. A refusal must be an InputError that is safe to
/// print.
bool takes(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const InputError& error) {
    insist_printable(error.what());
    return false;
  }
}

/// Throws InputError if every reader of a target refused the input.
void require_any(std::initializer_list<bool> taken) {
  if (std::ranges::count(taken, true) == 0) throw InputError("no reader takes it");
}

void parse_table(const std::string& bytes) {
  const Table table = read_table(as_file(bytes), {}, insist_printable);
  insist(table.features.allFinite() && table.features.rows() == table.rows() &&
             table.features.cols() == std::ssize(table.feature_names()),
         "the table is unsound");
  const std::vector<LabelCells> cells = {labels_of(table)};
  static_cast<void>(Classes::infer(cells, insist_printable).labels(cells));
}

/// Returns a zip archive of these names and contents, uncompressed.
std::string zipped(const std::map<std::string, std::string>& parts) {
  const auto field = [](std::size_t value, int size) {
    std::string bytes;
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
  };
  std::string entries;
  std::string directory;
  for (const auto& [name, contents] : parts) {
    boost::crc_32_type crc;
    crc.process_bytes(contents.data(), contents.size());
    // Both records of a part have these fields: a version, zeros for the flags, the method and the
    // time, the checksum, the packed and unpacked sizes, and the lengths of the name and of extras.
    const std::string common = field(20, 2) + field(0, 8) + field(crc.checksum(), 4) +
                               field(contents.size(), 4) + field(contents.size(), 4) +
                               field(name.size(), 2) + field(0, 2);
    directory.append("PK\1\2").append(field(20, 2)).append(common).append(10, '\0');
    directory.append(field(entries.size(), 4)).append(name);
    entries.append("PK\3\4").append(common).append(name).append(contents);
  }
  return entries + directory + "PK\5\6" + field(0, 4) + field(parts.size(), 2) +
         field(parts.size(), 2) + field(directory.size(), 4) + field(entries.size(), 4) +
         field(0, 2);
}

/// Reads the bytes as the XML in a workbook, where a mutation of a whole .xlsx file would only
/// break its checksum. The one document serves as the book, its strings, its styles and its sheet.
void parse_sheet(const std::string& bytes) {
  parse_table(zipped({{"_rels/.rels", R"(<r><l Type="officeDocument" Target="book"/></r>)"},
                      {"_rels/book.rels", R"(<r><l Id="1" Type="worksheet" Target="book"/>)"
                                          R"(<l Type="sharedStrings" Target="book"/>)"
                                          R"(<l Type="styles" Target="book"/></r>)"},
                      {"book", bytes}}));
}

/// Reads the bytes as a pool whose labels are classes, numbers beside a threshold, or numbers with
/// weights. They are also read as an oracle's numeric answer.
void parse_answers(const std::string& bytes) {
  insist(!std::isnan(parse_answer(bytes).value_or(0)), "an answer is NaN");
  const auto loads = [path = as_file(bytes)](Sources sources) {
    sources.pool = path;
    return takes([&] {
      const Inputs inputs = load_inputs(sources, {}, insist_printable);
      for (const Label& label : inputs.labels) {
        insist(label.row < inputs.table.rows() && label.value < inputs.classes.size(),
               "a label is out of range");
      }
      insist(!sources.numbers || inputs.values.size() == inputs.labels.size(),
             "the values do not match the labels");
    });
  };
  const NumberOptions threshold{.numbers = {.threshold = 1.0},
                                .numerals = NumberOptions::Numerals::kEither};
  require_any({loads({.pool = "", .columns = {.unlabelled = {"-1"}}, .skip_labels = {"skip"}}),
               loads({.pool = "", .columns = {.reading = {.rules = 1}}}),
               loads({.pool = "", .numbers = threshold}),
               loads({.pool = "", .numbers = NumberOptions{.weight_column = "w"}})});
}

/// Reads the bytes as another table of a pool's features, both whole and in pieces.
void parse_like(const std::string& bytes) {
  static const Table headerless = pool_from("1,red,0\n2,blue,1\n", {.no_header = true});
  static const Table array = [] {
    Table pool = pool_from("x1,x2\n1,2\n");
    pool.is_array = true;
    return pool;
  }();
  const auto matches = [path = as_file(bytes)](const Table& pool) {
    const auto check = [&](const Table& other) {
      insist(other.features.allFinite() && other.features.cols() == pool.width(),
             "the table is unsound");
    };
    const bool whole = takes([&] { check(read_table_like(path, pool, {}, insist_printable)); });
    return takes([&] { read_pieces_like(path, pool, {}, insist_printable, check); }) && whole;
  };
  require_any({matches(pool_with_ids()), matches(pool_with_notations()), matches(headerless),
               matches(array)});
}

/// Reads the bytes as a file that names a pool's rows: labels, an audit, a list, or pairs.
void parse_row_file(const std::string& bytes) {
  const auto names_rows = [path = as_file(bytes)](const Table& pool, const TableOptions& options) {
    return takes([&] {
      require_any({takes([&] { read_row_list(path, pool, options, insist_printable); }),
                   takes([&] { read_label_file(path, pool, options, insist_printable); }),
                   takes([&] { read_judgements(path, pool); }),
                   takes([&] { read_open_pairs(path, pool); })});
    });
  };
  require_any(
      {names_rows(pool_with_ids(), {.id_column = "id"}), names_rows(pool_with_notations(), {})});
}

/// Reads the bytes as a cost matrix, as bounds, and as a study's folds.
void parse_companion(const std::string& bytes) {
  const std::string path = as_file(bytes);
  const Examples data{Matrix::Zero(5, 1), {0, 1, 0, 1, -1}};
  require_any({takes([&] { read_cost_matrix(path, classes_of_cost_matrix(path)); }),
               takes([&] { read_bounds(path); }), takes([&] { read_folds(path, data); })});
}

/// Reads the bytes as each file of `prospect density`, and as an oracle's answer to it.
void parse_density(const std::string& bytes) {
  // The posterior is as coarse as it may be, because each record updates it.
  static const density::Setup setup =
      density::Setup::of({.model = "high-low", .resolution = 8, .particles = 16});
  const std::string path = as_file(bytes);
  density::Posterior posterior(setup);
  Rows lines;
  require_any({takes([&] { density::read_records(path, {}, posterior, Dispatcher::in_place()); }),
               takes([&] { density::read_queries(path, {}, setup); }),
               takes([&] { density::read_inputs(path, {}, setup, lines); }), takes([&] {
                 setup.check(density::parse_answer({0, 1}, bytes, setup));
               })});
}

/// Reads the bytes as a stream that arrives about 40 bytes at a time.
void parse_stream(const std::string& bytes) {
  std::string_view rest = bytes;
  const auto next_lines = [&] {
    const std::size_t whole = whole_records(rest.substr(0, 40));
    std::string lines(rest.substr(0, whole > 0 ? whole : rest.size()));
    rest.remove_prefix(lines.size());
    return lines;
  };
  for (StreamReader reader(next_lines, pool_with_ids(), {}); !reader.ahead().empty();)
    insist(reader.take().features.allFinite(), "a row is not finite");
}

/// Reads the bytes as a --config file, with an option of each kind that has its own rules for
/// quotes and comments.
void parse_options(const std::string& bytes) {
  const Arguments arguments("run", {"--config", as_file(bytes)},
                            {{"",
                              {{"config", "FILE", ""},
                               {"strategy", "NAME", ""},
                               {"seed", "N", ""},
                               {"mean", "M", ""},
                               {"kernel", "NAME", ""},
                               {"oracle", "COMMAND", ""},
                               {"classes", "A,B", ""},
                               {"labels", "FILE", "", true},
                               {"all", "", ""}}}},
                            {"runs"});
  static_cast<void>(std::tuple(arguments.count("seed", 0), arguments.number("mean"),
                               arguments.flag("all"), arguments.list("classes")));
  const Catalogue catalogue{"thing", "things", {{"a", "", {{"b", "1", ""}, {"c", "", ""}}}}};
  const auto parsed = catalogue.parse(arguments.text("strategy").value_or("a"), {});
  static_cast<void>(catalogue.text(parsed.first, parsed.second));
}

}  // namespace

bool try_parser(const std::string& parser, const std::string& bytes) {
  // A file's kind is told by its start, so the targets of parse_table() differ only in their
  // corpus.
  static const std::map<std::string, void (*)(const std::string&)> parsers = {
      {"delimited", parse_table},     {"arff", parse_table},      {"libsvm", parse_table},
      {"npy", parse_table},           {"xlsx", parse_table},      {"sheet", parse_sheet},
      {"answers", parse_answers},     {"like", parse_like},       {"rows", parse_row_file},
      {"companion", parse_companion}, {"density", parse_density}, {"stream", parse_stream},
      {"options", parse_options}};
  return takes([&] { parsers.at(parser)(bytes); });
}

}  // namespace prospect::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  prospect::test::try_parser(std::getenv("PROSPECT_PARSER"), {data, size});
  return 0;
}
