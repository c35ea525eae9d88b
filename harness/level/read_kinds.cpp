#include "harness/level/read_kinds.hpp"

namespace snag {

void read_kinds(const Toml& table, Kinds& kinds) {
  table.allow({"meets_floor", "off_floor"});
  for (const auto& [kind, how] : table.entries("meets_floor"))
    kinds.footings[kind] = static_cast<Footing>(how.choice(footing_names));
  for (const Toml& kind : table.list("off_floor")) kinds.footings[kind.text()] = Footing::none;
  kinds.declared_by_project = true;
}

}  // namespace snag
