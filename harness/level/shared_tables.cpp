#include "harness/level/shared_tables.hpp"

namespace snag {

void read_kinds(const Toml& table, Kinds& kinds) {
  table.allow({"meets_floor", "off_floor"});
  for (const auto& [kind, how] : table.entries("meets_floor"))
    kinds.footings[kind] = static_cast<Footing>(how.choice(footing_names));
  for (const Toml& kind : table.list("off_floor")) kinds.footings[kind.text()] = Footing::none;
  kinds.declared_by_project = true;
}

Framing read_framing(const Toml& table) {
  table.allow({"shot", "parts", "aspects", "most_empty"});
  Framing framing{table.source(), table.require("shot").text(), table.require("parts").texts()};
  for (const Toml& aspect : table.list("aspects"))
    framing.aspects.push_back(aspect.items(2)[0].number({1, 1e4}) /
                              aspect.items(2)[1].number({1, 1e4}));
  table.read("most_empty", framing.most_empty, {0, 1});
  return framing;
}

}  // namespace snag
