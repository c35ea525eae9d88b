#pragma once

// The one header that a plug-in includes. docs/writing-a-check.md has an example.

#include "harness/check/check.hpp"

/// Raised whenever a type that a check can see changes its layout.
#define SNAG_PLUGIN_VERSION 4

/// Makes a shared library a plug-in. The arguments are its snag::Check values.
#define SNAG_PLUGIN(...)                                               \
  extern "C" int snag_plugin_version() { return SNAG_PLUGIN_VERSION; } \
  extern "C" void snag_plugin_checks(std::vector<snag::Check>& checks) { checks = {__VA_ARGS__}; }
