#pragma once

#include <array>
#include <string_view>

namespace prospect {

/// A FileKind says what one of prospect's HDF5 files holds.
enum class FileKind {
  kRun,
  kBoxRun,
  kPairRun,
  kStream,
  kStudy,
  kDensityRun,
  kDensityStudy,
  kDensitySuggestion,
  kScaling,
  kTable,
  kModel,
};

/// These are the values of a file's `kind` attribute, in the order of FileKind.
constexpr std::array<std::string_view, 11> kFileKindNames = {
    "run",           "anywhere run",       "compare run", "stream", "study", "density run",
    "density study", "density suggestion", "scaling",     "table",  "model"};

constexpr std::string_view name_of(FileKind kind) {
  return kFileKindNames.at(static_cast<std::size_t>(kind));
}

constexpr bool is_study(FileKind kind) {
  return kind == FileKind::kStudy || kind == FileKind::kDensityStudy;
}

}  // namespace prospect
