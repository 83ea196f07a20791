#include <filesystem>

#include "fuzz/parsers.hpp"
#include "store/files.hpp"
#include "support/files.hpp"
#include "table/office_package.hpp"

namespace prospect::test {
namespace {

// A file called seed-* is a sound one. The others once broke their parser.
TEST(Corpus, SeedsAreReadAndFindsDoNoHarm) {
  int seeds = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(source("tests/fuzz/corpus"))) {
    if (file.is_directory()) continue;
    SCOPED_TRACE(file.path());
    const std::string parser = file.path().parent_path().filename();
    if ((parser == "xlsx" || parser == "sheet") && !OfficePackage::is_supported()) continue;
    const bool taken = try_parser(parser, read_file(file.path()));
    if (!file.path().filename().string().starts_with("seed-")) continue;
    EXPECT_TRUE(taken);
    ++seeds;
  }
  EXPECT_GE(seeds, 7);
}

}  // namespace
}  // namespace prospect::test
