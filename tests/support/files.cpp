#include "support/files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "table/csv_reader.hpp"

namespace prospect::test {

std::string source(const std::string& relative) { return PROSPECT_SOURCE "/" + relative; }

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "prospect-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot create " + folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the folder.
std::string Scratch::write(const std::string& name, const std::string& contents) {
  std::ofstream(path(name), std::ios::binary) << contents;
  return path(name);
}

std::vector<Record> parse_csv(const std::string& text) {
  std::vector<Record> records;
  for (CsvReader csv("output", text); csv.next();) {
    Record& record = records.emplace_back();
    for (Index i = 0; i < std::ssize(csv.header()); ++i) record[csv.header()[i]] = csv.cell(i);
  }
  return records;
}

std::vector<std::string> column(const std::string& csv, const std::string& name) {
  std::vector<std::string> cells;
  for (const Record& record : parse_csv(csv)) cells.push_back(record.at(name));
  return cells;
}

std::vector<double> numbers(const std::string& csv, const std::string& name) {
  std::vector<double> values;
  for (const std::string& cell : column(csv, name)) values.push_back(std::stod(cell));
  return values;
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(nothing was refused)";
}

testing::Matcher<std::string> says(const std::vector<std::string>& pieces) {
  std::vector<testing::Matcher<std::string>> each;
  each.reserve(pieces.size());
  for (const std::string& piece : pieces) each.emplace_back(testing::HasSubstr(piece));
  return testing::AllOfArray(each);
}

}  // namespace prospect::test
