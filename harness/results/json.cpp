#include "harness/results/json.hpp"

#include <nlohmann/json.hpp>

namespace snag {
namespace {

using Json = nlohmann::ordered_json;

// Each type lists its fields once, for both reading and writing. `always` is written even when it
// is empty; `given` is left out then.
// clang-format off
template <typename F> void fields(Source& v, F& f) { f.always("file", v.file); f.given("line", v.line); f.given("column", v.column); f.given("node", v.node); }
template <typename F> void fields(Pin& v, F& f) { f.always("x", v.x); f.always("y", v.y); f.always("storey", v.storey); }
template <typename F> void fields(Picture& v, F& f) { f.always("path", v.path); f.always("caption", v.caption); f.given("before", v.before); f.given("after", v.after); f.given("shot", v.shot); }
template <typename F> void fields(Sides& v, F& f) { f.always("before", v.before); f.always("after", v.after); f.given("after_is_a_revision", v.after_is_a_revision); }
template <typename F> void fields(Shard& v, F& f) { f.always("index", v.index); f.always("count", v.count); f.always("run", v.run); }
template <typename F> void fields(WaiverUse& v, F& f) { f.always("source", v.source); f.always("reason", v.reason); f.always("used", v.used); f.always("expired", v.expired); f.given("outgrown", v.outgrown); f.given("unsized", v.unsized); }
template <typename F> void fields(FloorCoverage& v, F& f) { f.always("floor", v.floor_m2); f.always("reached", v.reached_m2); f.always("seen_from", v.seen_from_m2); }
template <typename F> void fields(Standing& v, F& f) { f.always("checks", v.checks); f.given("coverage", v.coverage); f.always("sealed", v.sealed); }
template <typename F> void fields(FixedFinding& v, F& f) { f.always("scene", v.scene); f.always("check", v.check); f.always("message", v.message); f.always("position", v.position); }
template <typename F> void fields(TrendPoint& v, F& f) { f.always("date", v.date); f.always("findings", v.findings); f.always("shader_operations", v.shader_operations); }
template <typename F> void fields(Census::Count& v, F& f) { f.always("parts", v.parts); f.always("triangles", v.triangles); f.given("declared", v.declared); f.given("guessed", v.guessed); f.given("owned", v.owned); }
template <typename F> void fields(Census::LeftOut& v, F& f) { f.always("what", v.what); f.always("why", v.why); f.always("count", v.count); }
// clang-format on

template <typename F>
void fields(Finding& v, F& f) {
  f.always("id", v.id);
  f.always("severity", v.severity);
  f.always("state", v.state);
  f.always("message", v.message);
  f.always("position", v.position);
  f.always("parts", v.parts);
  f.always("measured", v.measured);
  f.always("limit", v.limit);
  f.always("unit", v.unit);
  f.always("source", v.source);
  f.given("eye", v.eye);
  f.given("route", v.route);
  f.given("details", v.details);
  f.given("places", v.places);
  f.given("also_seen_by", v.also_seen_by);
  f.given("waiver", v.waiver);
  f.given("introduced", v.introduced);
  f.given("picture", v.picture);
  f.given("change", v.change);
  f.given("pin", v.pin);
  f.given("of_a_skip", v.of_a_skip);
}

template <typename F>
void fields(Measurement& v, F& f) {
  f.always("subject", v.subject);
  f.always("name", v.name);
  f.always("value", v.value);
  f.given("unit", v.unit);
  f.given("interval", v.interval);
  f.given("note", v.note);
  f.given("budget", v.budget);
}

template <typename F>
void fields(CheckResult& v, F& f) {
  f.always("id", v.id);
  f.always("status", v.status);
  f.given("reason", v.reason);
  f.always("samples", v.samples);
  f.given("sample_noun", v.sample_noun);
  f.always("seconds", v.seconds);
  f.always("findings", v.findings);
  f.given("measurements", v.measurements);
  f.given("figures", v.figures);
}

template <typename F>
void fields(Census& v, F& f) {
  f.always("triangles", v.triangles);
  f.given("bounds", v.bounds);
  f.always("collision_triangles", v.collision_triangles);
  f.always("roles", v.roles);
  f.always("materials", v.materials);
  f.always("cameras", v.cameras);
  f.always("lights", v.lights);
  f.always("left_out", v.left_out);
  f.always("warnings", v.warnings);
}

template <typename F>
void fields(StartResult& v, F& f) {
  f.always("position", v.position);
  f.always("chosen", v.chosen);
  f.always("floor_m2", v.floor_m2);
  f.given("pin", v.pin);
}

template <typename F>
void fields(SceneResult& v, F& f) {
  f.always("name", v.name);
  f.always("source", v.source);
  f.always("status", v.status);
  f.given("reason", v.reason);
  f.always("checks", v.checks);
  f.given("coverage", v.coverage);
  f.given("sealed", v.sealed);
  f.given("accepted", v.accepted);
  f.given("census", v.census);
  f.given("start", v.start);
  f.given("sheet", v.sheet);
  f.given("frames", v.frames);
  f.given("model", v.model);
  f.given("model_has_earlier", v.model_has_earlier);
  f.given("newly_unchecked", v.newly_unchecked);
  f.given("floor_plans", v.floor_plans);
  f.given("markers", v.markers);
  f.given("film", v.film);
  f.given("snapshot", v.snapshot);
  f.given("renderer", v.renderer);
  f.given("variant", v.variant);
  f.given("command", v.command);
  f.given("level", v.level);
  f.given("shrunk", v.shrunk);
  f.given("waivers", v.waivers);
  f.given("inputs", v.inputs);
  f.given("order", v.order);
  f.given("cached", v.cached);
}

template <typename F>
void fields(Results& v, F& f) {
  f.always("scenes", v.scenes);
  f.given("summaries", v.summaries);
  f.given("explanations", v.explanations);
  f.given("folder", v.folder);
  f.given("date", v.date);
  f.given("shard", v.shard);
  f.given("sides", v.sides);
  f.given("fixed", v.fixed);
  f.given("trend", v.trend);
  f.always("seconds", v.seconds);
}

template <typename T>
concept Optional = requires(T value) {
  value.has_value();
};
template <typename T>
concept Map = requires {
  typename T::mapped_type;
};
template <typename T>
concept List = !std::is_same_v<T, std::string> && requires(T value) {
  value.emplace_back();
};
template <typename T>
concept Plain = std::is_arithmetic_v<T> || requires(T value) {
  value.data();
};

struct Writer {
  Json object = Json::object();

  template <typename T>
  static Json written(const T& value) {
    if constexpr (Optional<T>) {
      return value ? written(*value) : Json();
    } else if constexpr (std::is_enum_v<T>) {
      return name_of(value);
    } else if constexpr (Map<T>) {
      Json map = Json::object();
      for (const auto& [key, item] : value) map[key] = written(item);
      return map;
    } else if constexpr (List<T>) {
      Json list = Json::array();
      for (const auto& item : value) list.push_back(written(item));
      return list;
    } else if constexpr (Plain<T>) {
      return value;
    } else {
      Writer writer;
      fields(const_cast<T&>(value), writer);
      return std::move(writer.object);
    }
  }

  template <typename T>
  void always(const char* key, const T& value) {
    object[key] = written(value);
  }

  template <typename T>
  void given(const char* key, const T& value) {
    Json json = written(value);
    const bool is_default = json.is_string() ? json.get_ref<std::string&>().empty()
                                             : json.empty() || json == 0 || json == false;
    if (!is_default) object[key] = std::move(json);
  }
};

struct Reader {
  const Json& object;

  template <typename T>
  static void read(const Json& json, T& value) {
    if constexpr (Optional<T>) {
      read(json, value.emplace());
    } else if constexpr (std::is_enum_v<T>) {
      for (value = T{}; json != name_of(value);
           value = static_cast<T>(static_cast<int>(value) + 1)) {
        if (value == T::last) throw InputError("unknown word " + json.dump());
      }
    } else if constexpr (Map<T>) {
      for (const auto& [key, item] : json.items()) read(item, value[key]);
    } else if constexpr (List<T>) {
      for (const Json& item : json.get_ref<const Json::array_t&>())
        read(item, value.emplace_back());
    } else if constexpr (Plain<T>) {
      json.get_to(value);
    } else {
      Reader reader{json};
      fields(value, reader);
    }
  }

  template <typename T>
  void always(const char* key, T& value) {
    given(key, value);
  }

  template <typename T>
  void given(const char* key, T& value) {
    if (object.contains(key) && !object[key].is_null()) read(object[key], value);
  }
};

std::string text_of(const Json& body, bool indented) {
  Json root = {{"format", results_format}};
  root.update(body);
  return root.dump(indented ? 1 : -1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(const Results& results, bool indented) {
  return text_of(Writer::written(results), indented);
}

std::string to_json(const Census& census) { return text_of(Writer::written(census), true); }

Results results_from_json(const std::string& text, const std::string& file) {
  try {
    const Json root = Json::parse(text);
    if (root.at("format").get<int>() > results_format) throw InputError("it needs a newer snag");
    if (!root.contains("scenes")) throw InputError("it has no scenes");
    Results results;
    Reader::read(root, results);
    return results;
  } catch (const std::exception& error) {
    throw InputError({file}, std::string("cannot read it as snag's results: ") + error.what());
  }
}

}  // namespace snag
