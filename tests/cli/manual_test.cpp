// Follows each page of the manual that shows commands, in one shell, as its reader would.
//
// The blocks of a page are told apart by their language. One in `sh` is run. One in `csv` shows the
// first lines and some columns of what the last one printed, and one in `text` shows it exactly.
// Others, such as `shell` for a command that needs a cluster, are passed over.
#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "base/text.hpp"
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

struct FencedBlock {
  std::string language;
  std::string text;
};

std::vector<FencedBlock> blocks_of(const std::string& page) {
  std::vector<FencedBlock> blocks;
  bool inside = false;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3), ""});
    } else if (inside) {
      blocks.back().text += line + '\n';
    }
  }
  return blocks;
}

/// Returns one unit of a rounded number's last digit: 0.01 for 0.25, and 1e-6 for 8.5e-05.
double last_digit(const std::string& number) {
  const std::size_t exponent = std::min(number.find('e'), number.size());
  const auto decimals = static_cast<double>(exponent - number.find('.') - 1);
  const double power = exponent < number.size() ? std::stod(number.substr(exponent + 1)) : 0;
  return std::pow(10, power - decimals);
}

void expect_as_shown(const std::string& printed, const std::string& shown) {
  const std::vector<Record> lines = parse_csv(printed);
  std::size_t i = 0;
  for (const Record& line : parse_csv(shown)) {
    for (const auto& [name, cell] : line) {
      const std::string& real = lines.at(i).at(name);
      if (const auto number = parse_number(cell); number && cell.find('.') != std::string::npos) {
        EXPECT_NEAR(std::stod(real), *number, last_digit(cell)) << name << " in\n" << shown;
      } else {
        EXPECT_EQ(real, cell) << name << " in\n" << shown;
      }
    }
    ++i;
  }
}

class ManualPage : public testing::TestWithParam<std::string> {};

TEST_P(ManualPage, ItsCommandsRunAndPrintWhatItShows) {
  const Scratch clone;
  for (const char* folder : {"data", "examples", "jobs"})
    std::filesystem::create_symlink(source(folder), clone.path(folder));
  std::filesystem::create_symlink(std::filesystem::path(launch("prospect")[0]).parent_path(),
                                  clone.path("build"));

  const std::vector<FencedBlock> blocks = blocks_of(read_file(source(GetParam())));
  const auto output_of_block = [&](std::size_t i) { return clone.path(fmt::format("{}.out", i)); };
  std::string script = fmt::format("cd '{}'\n", clone.path(""));
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (blocks[i].language == "sh")
      script += fmt::format("{{\n{}}} > '{}'\n", blocks[i].text, output_of_block(i));
  }
  const Outcome outcome = Process({"/bin/sh", "-ec", script}).wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;

  std::string printed;
  int checked = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto& [language, text] = blocks[i];
    if (language == "sh") printed = read_file(output_of_block(i));
    if (language == "csv") expect_as_shown(printed, text);
    if (language == "text") {
      EXPECT_EQ(printed, text);
    }
    checked += language == "csv" ? 1 : 0;
  }
  EXPECT_GT(checked, 0);
}

std::vector<std::string> pages_with_commands() {
  std::vector<std::string> pages = {"README.md", "docs/tutorial.md"};
  for (const auto& page : std::filesystem::directory_iterator(source("docs/how-to")))
    pages.push_back("docs/how-to/" + page.path().filename().string());
  std::ranges::sort(pages);
  return pages;
}

INSTANTIATE_TEST_SUITE_P(Manual, ManualPage, testing::ValuesIn(pages_with_commands()),
                         [](const testing::TestParamInfo<std::string>& page) {
                           std::string name = std::filesystem::path(page.param).stem().string();
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace prospect::test
