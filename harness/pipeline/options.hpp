#pragma once

#include <span>

#include "harness/check/check.hpp"
#include "harness/project/scenes.hpp"
#include "harness/render/canvas.hpp"

namespace snag {

/// What the commands that check levels have in common.
struct RunOptions {
  std::span<const Check> built_in;  ///< The catalogue.
  Overrides overrides;
  std::vector<std::string> only;
  std::vector<std::string> skip;
  Path out = "snag-report";
  std::string format = "text";
  bool quiet = false;    ///< Scenes that pass are not printed.
  bool verbose = false;  ///< Expected findings, and the measurements of checks that pass, are.
  bool pictures = true;
  bool markers = false;
  bool film = false;
  bool cache = true;
  size_t jobs = 0;  ///< 0 for as many as there are cores.
  double timeout_s = 600;
  Backend backend = Backend::automatic;
  std::string shard;  ///< "I/N".
  Path previous;
  Path cameras_from;  ///< A snapshot whose shots are all to be taken again.
};

}  // namespace snag
