#include "store/store.hpp"

#include <filesystem>

#include "base/random.hpp"
#include "store/files.hpp"
#include "support/files.hpp"

namespace prospect::test {
namespace {

Document sample() {
  Document document(FileKind::kRun);
  document.set(Field<Index>("count"), -7);
  document.set(layout::option("blank"), std::string());
  document.set(Field<double>("options/ratio"), 0.1);
  document.set(layout::Reals("a/b/matrix"), Array<double>{{1, 2, 3, 4, 5, 6}, 2, 3});
  document.set(layout::Reals("a/hollow"), Array<double>{{}, 4, 0});
  document.set(layout::Integers("a/long"), Array<Index>{consecutive(300)});
  document.set(Field<Texts>("a/none"), Texts{});
  document.set(Field<Texts>("texts"), Texts{"", "b\xC3\xA9nin", "two\nlines"});
  return document;
}

TEST(Store, ReadsBackEveryKindOfValue) {
  Scratch scratch;
  sample().write(scratch.path("f.h5"));
  const Document read = Document::read(scratch.path("f.h5"));
  EXPECT_TRUE(read.values() == sample().values());
  EXPECT_EQ(read.get(layout::kFormatVersion), kFormatVersion);
  EXPECT_THAT(refusal([&] { static_cast<void>(read.array(layout::Reals("a/b/matrix"), 3, 2)); }),
              says({"f.h5", "/a/b/matrix"}));
}

TEST(Store, AFlippedBitIsRefusedOrHarmless) {
  Scratch scratch;
  sample().write(scratch.path("f.h5"));
  const std::string whole = read_file(scratch.path("f.h5"));
  Rng rng(11);
  int refused = 0;
  for (int i = 0; i < 200; ++i) {
    std::string damaged = whole;
    char& byte = damaged[rng.below(std::ssize(whole))];
    byte = static_cast<char>(byte ^ (1 << rng.below(8)));
    try {
      const std::string path = scratch.write(std::to_string(i) + ".h5", damaged);
      EXPECT_TRUE(Document::read(path).values() == sample().values());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(Store, RefusesALaterFormatAndForeignFiles) {
  Scratch scratch;
  Document later = sample();
  later.set(layout::kFormatVersion, kFormatVersion + 1);
  later.write(scratch.path("f.h5"));
  EXPECT_THAT(refusal([&] { Document::read(scratch.path("f.h5")); }), says({"newer prospect"}));
  EXPECT_THAT(refusal([&] { Document::read(scratch.write("t.h5", "x,y\n")); }),
              says({"no HDF5 file"}));
}

TEST(Files, AReplacementCountsOnlyOnceCommittedAndKeepsLinks) {
  Scratch scratch;
  const std::string path = scratch.write("f", "old");
  {
    const Replacement abandoned(path);
    scratch.write(abandoned.draft().filename(), "half");
  }
  EXPECT_EQ(read_file(path), "old");
  EXPECT_FALSE(std::filesystem::exists(path + ".partial"));
  std::filesystem::create_symlink(path, scratch.path("link"));
  write_file(scratch.path("link"), {"new"});
  EXPECT_EQ(read_file(path), "new");
}

}  // namespace
}  // namespace prospect::test
