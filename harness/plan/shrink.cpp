#include "harness/plan/shrink.hpp"

#include <algorithm>
#include <sstream>
#include <vector>

namespace snag {
namespace {

using Lines = std::vector<std::string>;

/// A plan's text, with its map apart. The lines of a table stay together until it is split.
struct Draft {
  Lines head;
  Lines map;
  Lines tail;

  [[nodiscard]] std::string text() const {
    std::string result;
    for (const Lines* lines : {&head, &map, &tail}) {
      for (const std::string& line : *lines) result += line + "\n";
    }
    return result;
  }
};

Draft draft_of(const std::string& text) {
  Draft draft;
  Lines* into = &draft.head;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const bool has_quotes =
        line.find(R"(""")") != std::string::npos || line.find("'''") != std::string::npos;
    if (has_quotes && into == &draft.map) into = &draft.tail;
    if (into == &draft.tail && !line.starts_with('[') && !into->empty() &&
        into->back().starts_with("[["))
      into->back() += "\n" + line;
    else
      into->push_back(line);
    if (has_quotes && into == &draft.head && line.starts_with("map")) into = &draft.map;
  }
  return draft;
}

class Shrinker {
 public:
  Shrinker(const std::string& text, const std::function<bool(const std::string&)>& still_fails)
      : best_(draft_of(text)), still_fails_(still_fails) {}

  std::string run() {
    for (std::string before; before != best_.text();) {
      before = best_.text();
      drop_lines(&Draft::tail);
      for (size_t side = std::max(width(), best_.map.size()) / 2; side > 0; side /= 2)
        fill_blocks(side);
      drop_lines(&Draft::map);
      for (size_t column = width(); column-- > 0;)
        attempt([&](Draft& draft) {
          for (std::string& row : draft.map) row.erase(std::min(column, row.size()), 1);
        });
      drop_lines(&Draft::head);
    }
    return best_.text();
  }

 private:
  [[nodiscard]] size_t width() const {
    return best_.map.empty() ? 0 : std::ranges::max(best_.map, {}, &std::string::size).size();
  }

  void attempt(const std::function<void(Draft&)>& edit) {
    Draft draft = best_;
    edit(draft);
    if (draft.text() != best_.text() && still_fails_(draft.text())) best_ = draft;
  }

  void drop_lines(Lines Draft::*section) {
    for (size_t i = (best_.*section).size(); i-- > 0;) {
      if (!(best_.*section)[i].starts_with("format"))
        attempt([&](Draft& draft) {
          (draft.*section).erase((draft.*section).begin() + static_cast<std::ptrdiff_t>(i));
        });
    }
  }

  void fill_blocks(size_t side) {
    for (size_t top = 0; top < best_.map.size(); top += side) {
      for (size_t left = 0; left < width(); left += side)
        attempt([&](Draft& draft) {
          for (size_t y = top; y < std::min(top + side, draft.map.size()); ++y) {
            for (size_t x = left; x < std::min(left + side, draft.map[y].size()); ++x)
              draft.map[y][x] = '#';
          }
        });
    }
  }

  Draft best_;
  const std::function<bool(const std::string&)>& still_fails_;
};

}  // namespace

std::string shrink_plan(const std::string& text,
                        const std::function<bool(const std::string&)>& still_fails) {
  return Shrinker(text, still_fails).run();
}

}  // namespace snag
