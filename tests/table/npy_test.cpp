#include "table/npy.hpp"

#include "support/files.hpp"
#include "support/problems.hpp"
#include "table/table.hpp"

namespace prospect::test {
namespace {

using namespace std::string_literals;

std::string npy(const std::string& type, const std::string& order, const std::string& shape,
                const std::string& values) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': (" + shape + "), }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + values;
}

TEST(Npy, ReadsEveryTypeByteOrderAndStorageOrder) {
  Scratch scratch;
  for (const std::string& file :
       {npy("|i1", "False", "2, 2", "\1\2\xFD\0"s),
        npy(">i2", "True", "2, 2", "\0\1\xFF\xFD\0\2\0\0"s),
        npy("|i1", "False", "2L, 2L", "\1\2\xFD\0"s),
        npy("<f2", "False", "2, 2", "\0\x3C\0\x40\0\xC2\0\0"s),
        npy(">f4", "False", "2,2", "\x3F\x80\0\0\x40\0\0\0\xC0\x40\0\0\0\0\0\0"s)}) {
    EXPECT_EQ(largest_gap(read_npy(scratch.write("a.npy", file)), Matrix{{1, 2}, {-3, 0}}), 0)
        << file.substr(10, 50);
  }
}

TEST(Npy, RefusesWhatIsNoTableOfFiniteNumbers) {
  Scratch scratch;
  const auto fault = [&](const std::string& file) {
    return refusal(
        [&] { read_table(scratch.write("a.npy", file), {}, [](const std::string&) {}); });
  };
  EXPECT_THAT(fault(npy("<f8", "False", "99999999999, 99999", "")), says({"a.npy", "cut short"}));
  EXPECT_THAT(fault(npy("|O", "False", "1,", "x")), says({"no plain numbers", "astype"}));
  EXPECT_THAT(fault(npy("|u1", "False", "1, 1, 1", "x")), says({"3 dimensions"}));
  EXPECT_THAT(fault(npy("|u1", "False", "0, 3", "")), says({"0 rows"}));
  EXPECT_THAT(fault(npy("<f2", "False", "2, 1", "\0\0\0\x7C"s)), says({"row 1", "x1 is inf"}));
}

}  // namespace
}  // namespace prospect::test
