#pragma once

#include <map>
#include <string>
#include <vector>

namespace snag {

/// How a kind of part meets a floor.
enum class Footing {
  band,    ///< It rises from the floor, and edging runs along its foot.
  bare,    ///< It rises from the floor, or stands on it, with no edging.
  walked,  ///< It is floor, or the side of a stair or ramp.
  none,    ///< It meets no floor.
};

/// The names of the ways to meet a floor, in the order of Footing; `none` is not among them.
inline const std::vector<std::string> footing_names{"band", "bare", "walked"};

struct Kinds {
  /// Every kind that the shared generators make, to which a project adds its own.
  std::map<std::string, Footing> footings{
      {"wall", Footing::band},     {"ledge", Footing::band},     {"floor", Footing::walked},
      {"ramp", Footing::walked},   {"stair", Footing::walked},   {"step", Footing::walked},
      {"wedge", Footing::walked},  {"flank", Footing::walked},   {"kerb", Footing::bare},
      {"frame", Footing::bare},    {"door", Footing::bare},      {"edging", Footing::bare},
      {"shelf", Footing::bare},    {"table", Footing::bare},     {"bench", Footing::bare},
      {"crate", Footing::bare},    {"vat", Footing::bare},       {"model", Footing::bare},
      {"box", Footing::bare},      {"board", Footing::bare},     {"rod", Footing::bare},
      {"die", Footing::bare},      {"plane", Footing::walked},   {"sign", Footing::none},
      {"label", Footing::none},    {"lettering", Footing::none}, {"ceiling", Footing::none},
      {"bulkhead", Footing::none}, {"lamp", Footing::none},
  };
  bool declared_by_project = false;
};

}  // namespace snag
