// How the bytes of a user's file are to be read.
#pragma once

#include <memory>
#include <string>

#include "base/basics.hpp"

namespace prospect {

struct HeldTables;

struct Reading {
  static constexpr Index kLatestRules = 2;

  /// The name of the text's encoding, as iconv knows it. If it is empty, the text may be UTF-8,
  /// UTF-16 or Windows-1252.
  std::string encoding{};

  /// The edition of the rules that turn a file into a table. Rules 1 are those of release b586fa0.
  /// They are used only to reopen a checkpoint that was made under them, because it holds a
  /// fingerprint of the pool as they read it.
  Index rules = kLatestRules;

  /// While these tables exist, their names stand for them and not for files.
  std::weak_ptr<const HeldTables> held{};
};

/// Throws InputError unless this version knows the edition of the rules that is stored in the
/// checkpoint or saved model at `path`.
void require_known_rules(Index rules, const std::string& path);

}  // namespace prospect
