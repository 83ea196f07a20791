// The parts are those of SpreadsheetML (ECMA-376). liborcus unzips and parses them. Its importer of
// whole documents is not used, because that interface differs from one version to the next.
#include "table/workbook.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <filesystem>
#include <map>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/office_package.hpp"
#include "table/sheet_dates.hpp"

namespace prospect {
namespace {

using Ancestors = std::span<const XmlElement>;

/// Returns -1 unless the whole text is an integer.
Index sheet_integer(std::string_view text, int base = 10) {
  Index value = -1;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, value, base).ptr == end ? value : -1;
}

bool is_child_of(Ancestors ancestors, std::string_view parent) {
  return !ancestors.empty() && ancestors.back().name == parent;
}

/// Returns whether the element is a piece of a string, and not of the phonetic guide to one.
bool is_string_piece(const XmlElement& element, Ancestors ancestors) {
  return element.name == "t" && !is_child_of(ancestors, "rPh");
}

/// Returns a workbook's text as a quoted CSV cell. A workbook writes a control character as
/// _xHHHH_.
std::string quoted_cell(std::string_view text) {
  if (text.empty()) return {};
  std::string cell = "\"";
  while (!text.empty()) {
    const bool escaped = text.size() >= 7 && text.starts_with("_x") && text[6] == '_';
    const Index code = escaped ? sheet_integer(text.substr(2, 4), 16) : -1;
    const std::string piece =
        code > 0
            ? boost::locale::conv::utf_to_utf<char>(std::u32string(1, static_cast<char32_t>(code)))
            : std::string(1, text[0]);
    if (piece[0] != '\0') cell += piece == "\"" ? "\"\"" : piece;
    text.remove_prefix(code > 0 ? 7 : 1);
  }
  return cell + '"';
}

/// A relationship from one part of the package to another.
struct PartLink {
  std::string id;
  std::string kind;  ///< The last word of its type, such as "worksheet".
  std::string part;
};

/// Returns the relationships of `part`, or those of the package itself if the name is empty.
std::vector<PartLink> links_of(const OfficePackage& package, const std::filesystem::path& part) {
  const std::filesystem::path folder = part.parent_path();
  std::vector<PartLink> links;
  package.visit(folder / "_rels" / (part.filename().string() + ".rels"), [&](const XmlElement& link,
                                                                             Ancestors) {
    const std::string_view type = link["Type"];
    links.push_back({std::string(link["Id"]), std::string(type.substr(type.rfind('/') + 1)),
                     (folder / link["Target"]).lexically_normal().relative_path()});
  });
  return links;
}

/// The cells of a sheet that are not empty, in the order of its rows and columns.
class SparseSheet {
 public:
  /// Appends a cell, whose row and column are counted from 1. Returns false if that place is out of
  /// order or outside a sheet.
  bool add(Index row, Index column, std::string_view cell) {
    if (row < 1 || row > 1'048'576 || column > 16'384 ||
        (!cells_.empty() &&
         std::pair(row, column) <= std::pair(cells_.back().row, cells_.back().column)))
      return false;
    cells_.push_back({row, column, text_.append(cell).size()});
    return true;
  }

  /// Returns the sheet as CSV. Every row that has cells spans the columns that are in use, and the
  /// others are blank lines.
  [[nodiscard]] std::string csv(const std::string& name) const {
    if (cells_.empty()) return {};
    const auto [left, right] = std::ranges::minmax(cells_, {}, &Cell::column);
    require_memory(static_cast<double>(cells_.back().row * (right.column - left.column + 1) +
                                       std::ssize(text_)),
                   name);
    std::string csv;
    Index row = 1;
    std::size_t start = 0;
    for (auto cell = cells_.begin(); cell != cells_.end();) {
      csv.append(cell->row - row, '\n');
      row = cell->row;
      Index column = left.column;
      for (; cell != cells_.end() && cell->row == row; ++cell) {
        csv.append(cell->column - column, ',').append(text_, start, cell->end - start);
        column = cell->column;
        start = cell->end;
      }
      csv.append(right.column - column, ',');
    }
    return csv += '\n';
  }

 private:
  struct Cell {
    Index row;
    Index column;
    std::size_t end;  ///< Where its text ends in text_.
  };
  std::vector<Cell> cells_;
  std::string text_;
};

class WorkbookReader {
 public:
  WorkbookReader(const std::string& name, std::string_view bytes)
      : name_(name), package_(name, bytes) {}

  Worksheet read() {
    const std::vector<PartLink> roots = links_of(package_, "");
    const auto book = std::ranges::find(roots, "officeDocument", &PartLink::kind);
    if (book == roots.end()) package_.refuse();
    const std::vector<PartLink> links = links_of(package_, book->part);
    for (const PartLink& link : links) {
      if (link.kind == "sharedStrings") read_strings(link.part);
      if (link.kind == "styles") read_formats(link.part);
    }

    std::vector<std::pair<std::string, std::string>> visible;  // The title and part of each sheet.
    package_.visit(book->part, [&](const XmlElement& element, Ancestors ancestors) {
      if (element.name == "workbookPr" && is_child_of(ancestors, "workbook"))
        from_1904_ = element["date1904"] == "1" || element["date1904"] == "true";
      if (element.name != "sheet" || lowercase(element["state"]).ends_with("hidden")) return;
      const auto link = std::ranges::find(links, element["id"], &PartLink::id);
      if (link == links.end()) package_.refuse();
      if (link->kind == "worksheet") visible.emplace_back(element["name"], link->part);
    });
    if (visible.empty()) package_.refuse();
    for (const auto& [title, part] : visible) {
      if (std::string csv = read_cells(part).csv(name_); !csv.empty())
        return {visible.size() > 1 ? title : "", std::move(csv)};
    }
    return {};
  }

 private:
  void read_strings(const std::string& part) {
    std::string text;
    package_.visit(part, [&](const XmlElement& element, Ancestors ancestors) {
      if (is_string_piece(element, ancestors)) text += element.text;
      if (element.name == "si") strings_.push_back(quoted_cell(std::exchange(text, {})));
    });
  }

  void read_formats(const std::string& part) {
    std::map<Index, DateFormat> custom;
    package_.visit(part, [&](const XmlElement& element, Ancestors ancestors) {
      const Index id = sheet_integer(element["numFmtId"]);
      if (is_child_of(ancestors, "numFmts")) custom[id] = DateFormat::parse(element["formatCode"]);
      if (is_child_of(ancestors, "cellXfs"))
        formats_.push_back(custom.contains(id) ? custom[id] : DateFormat::built_in(id));
    });
  }

  /// Reads a worksheet. A row or a cell that does not give its place follows the one before it.
  [[nodiscard]] SparseSheet read_cells(const std::string& part) const {
    SparseSheet sheet;
    Index last_row = 0;
    Index column = 0;
    std::string value;
    bool is_formula = false;
    const auto number_of = [&](const XmlElement& row) {
      return row["r"].empty() ? last_row + 1 : sheet_integer(row["r"]);
    };
    package_.visit(part, [&](const XmlElement& element, Ancestors ancestors) {
      if (ancestors.size() < 2 || ancestors[1].name != "sheetData") return;
      if (element.name == "v" || is_string_piece(element, ancestors)) value += element.text;
      if (element.name == "f") is_formula = true;
      if (element.name == "row") {
        last_row = std::min(number_of(element), kRowLimit.most);
        column = 0;
      }
      if (element.name != "c") return;
      const Index row = number_of(ancestors.back());
      column = column_of(element["r"]).value_or(column + 1);
      if (std::exchange(is_formula, false) && value.empty() && element["t"] != "str") {
        throw InputError(fmt::format(
            "{}:{}: the formula in cell {} was saved without its value; open the workbook in a "
            "spreadsheet program and save it again",
            name_, row, quote(element["r"])));
      }
      const std::string cell = csv_cell(element, std::exchange(value, {}));
      if (!cell.empty() && !sheet.add(row, column, cell)) package_.refuse();
    });
    return sheet;
  }

  /// Returns the column of a cell's reference, counted from 1: "AB7" is in column 28.
  static std::optional<Index> column_of(std::string_view reference) {
    Index column = 0;
    for (const char c : reference.substr(0, 4)) {
      if (c >= 'A' && c <= 'Z') column = 26 * column + (c - 'A' + 1);
    }
    return column > 0 ? std::optional(column) : std::nullopt;
  }

  [[nodiscard]] std::string csv_cell(const XmlElement& cell, const std::string& value) const {
    const std::string_view type = cell["t"];
    if (value.empty()) return {};
    if (type == "b") return value == "1" || value == "true" ? "TRUE" : "FALSE";
    if (type == "s") {
      const Index index = sheet_integer(trim(value));
      if (index < 0 || index >= std::ssize(strings_)) package_.refuse();
      return strings_[index];
    }
    const auto number = type.empty() || type == "n" ? parse_number(value) : std::nullopt;
    if (!number) return quoted_cell(value);
    const Index style = std::max<Index>(sheet_integer(cell["s"]), 0);
    const DateFormat format = style < std::ssize(formats_) ? formats_[style] : DateFormat();
    if (auto date = iso_date(*number, format, from_1904_)) return std::move(*date);
    // Excel writes 1.1 as 1.1000000000000001. An integer may be an id, and keeps all its digits.
    return sheet_integer(value) >= 0 ? value : fmt::format("{}", *number);
  }

  std::string name_;
  OfficePackage package_;
  std::vector<std::string> strings_;  ///< The shared strings, as CSV cells.
  std::vector<DateFormat> formats_;   ///< The number format of each cell style.
  bool from_1904_ = false;
};

}  // namespace

Worksheet read_workbook(const std::string& name, std::string_view bytes) {
  return WorkbookReader(name, bytes).read();
}

}  // namespace prospect
