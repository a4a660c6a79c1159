#include "datasets/binary/hdf5_server.hpp"

#include <fmt/core.h>

#include <limits>
#include <vector>

#include "datasets/binary/hdf5_library.hpp"
#include "datasets/binary/hdf5_object.hpp"

namespace spikemine::datasets::hdf5 {
namespace {

using name_list = std::vector<std::string>;

hid_t open_file(const std::string& path, std::string_view image) {
  const handle access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, false, true);                                  // many network file systems have no locks
  H5Pset_cache(access, 0, 1, std::numeric_limits<std::uint32_t>::max(), 1);  // one chunk, of any size
  if (path.empty()) {
    H5Pset_fapl_core(access, 1 << 20, false);
    H5Pset_file_image(access, const_cast<char*>(image.data()), image.size());
  } else {
    // With the usual driver, the library would share a file that h5py has open, whose descriptor the child has closed.
    H5Pset_fapl_stdio(access);
  }
  const char* no_file = "/dev/null/in memory";
  const hid_t file = H5Fopen(path.empty() ? no_file : path.c_str(), H5F_ACC_RDONLY, access);
  if (file >= 0) return file;
  throw fault(fmt::format("is damaged or was cut short ({}); copy or download it again", last_failure()));
}

void send_children(hid_t file, const std::string& group, connection& parent) {
  name_list names;
  const auto note = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<name_list*>(list)->emplace_back(name);
    return 0;
  };
  if (H5Literate_by_name(file, group.c_str(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note, &names, H5P_DEFAULT) < 0)
    fail_damaged("is damaged");
  send_status(hdf5_status::done, parent);
  parent.send_number(names.size());
  for (const std::string& name : names) parent.send_text(name);
}

hdf5_content content_of(H5T_class_t kind) {
  if (kind == H5T_INTEGER || kind == H5T_FLOAT) return hdf5_content::numbers;
  if (kind == H5T_STRING) return hdf5_content::text;
  return kind == H5T_REFERENCE ? hdf5_content::references : hdf5_content::other;
}

void send_type(hdf5_content content, hid_t type, connection& parent) {
  parent.send_number(static_cast<std::uint64_t>(content));
  parent.send_number(type >= 0 && H5Tget_class(type) == H5T_FLOAT ? 1 : 0);
  parent.send_number(type >= 0 ? H5Tget_size(type) : 0);
}

void send_fields(hid_t table, connection& parent) {
  const int count = table >= 0 && H5Tget_class(table) == H5T_COMPOUND ? std::max(H5Tget_nmembers(table), 0) : 0;
  parent.send_number(count);
  for (int i = 0; i < count; ++i) {
    char* name = H5Tget_member_name(table, i);
    parent.send_text(name != nullptr ? name : "");
    H5free_memory(name);
    const handle type = H5Tget_member_type(table, i);
    send_type(content_of(H5Tget_class(type)), type, parent);
  }
}

std::string value_of(hid_t attribute) {
  constexpr std::size_t longest = 1 << 16;
  const handle type = H5Aget_type(attribute);
  const hdf5_content content = content_of(H5Tget_class(type));
  if (H5Sget_simple_extent_npoints(handle(H5Aget_space(attribute))) != 1 || H5Tget_size(type) > longest) return {};
  if (content == hdf5_content::text)
    return read_texts(type, 1, [&](hid_t in_memory, void* buffer) { H5Aread(attribute, in_memory, buffer); })[0];
  double number = 0;
  if (content != hdf5_content::numbers || H5Aread(attribute, H5T_NATIVE_DOUBLE, &number) < 0) return {};
  return fmt::format("{}", number);
}

void send_attributes(hid_t object, connection& parent) {
  name_list names;
  const auto note = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
    static_cast<name_list*>(list)->emplace_back(name);
    return 0;
  };
  H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note, &names);
  parent.send_number(names.size());
  for (const std::string& name : names) {
    parent.send_text(name);
    parent.send_text(value_of(handle(H5Aopen(object, name.c_str(), H5P_DEFAULT))));
  }
}

void send_description(hid_t object, connection& parent) {
  const H5I_type_t kind = H5Iget_type(object);
  const bool is_dataset = kind == H5I_DATASET;
  const std::vector<std::uint64_t> shape = is_dataset ? shape_of(object) : std::vector<std::uint64_t>();
  const handle type = is_dataset ? H5Dget_type(object) : H5I_INVALID_HID;
  send_status(hdf5_status::done, parent);
  send_type(kind == H5I_GROUP ? hdf5_content::group : content_of(H5Tget_class(type)), type, parent);
  parent.send_numbers(shape);
  send_fields(type, parent);
  send_attributes(object, parent);
}

void send_addresses(hid_t group, connection& parent) {
  const auto note = [](hid_t root, const char* name, const H5L_info_t* link, void* to) -> herr_t {
    hobj_ref_t address = 0;
    if (link->type != H5L_TYPE_HARD || H5Rcreate(&address, root, name, H5R_OBJECT, -1) < 0) return 0;
    static_cast<connection*>(to)->send_text(name);
    static_cast<connection*>(to)->send_number(address);
    return 0;
  };
  send_status(hdf5_status::done, parent);
  H5Lvisit(group, H5_INDEX_NAME, H5_ITER_NATIVE, note, &parent);
  parent.send_text("");
}

void answer(hid_t file, connection& parent) {
  const auto request = static_cast<hdf5_request>(parent.receive_number());
  const std::string path = parent.receive_text();
  switch (request) {
    case hdf5_request::exists:
      send_status(hdf5_status::done, parent);
      return parent.send_number(H5Lexists(file, path.c_str(), H5P_DEFAULT) > 0 ? 1 : 0);
    case hdf5_request::children:
      return send_children(file, path, parent);
    case hdf5_request::describe:
      return send_description(handle(open_object(file, path)), parent);
    case hdf5_request::read: {
      const std::string field = parent.receive_text();
      const auto form = static_cast<hdf5_form>(parent.receive_number());
      return send_dataset(handle(open_object(file, path)), field, form, parent);
    }
    case hdf5_request::read_one: {
      const std::vector<std::uint64_t> index = parent.receive_numbers();
      return send_element(handle(open_object(file, path)), index, parent);
    }
    case hdf5_request::addresses:
      return send_addresses(handle(open_object(file, path)), parent);
  }
}

void send_fault(const fault& failure, connection& parent) {
  send_status(hdf5_status::failed, parent);
  parent.send_text(failure.what());
}

}  // namespace

void under_lock(const std::function<void()>& action) {
#ifdef H5_HAVE_THREADSAFE
  // The library holds its lock while it calls back, and lets the same thread in again. A child stays in this call.
  const auto call_once = [](hid_t, const char*, void* called) -> herr_t {
    (*static_cast<const std::function<void()>*>(called))();
    return 1;
  };
  H5Piterate(H5P_LINK_CREATE, nullptr, call_once, const_cast<std::function<void()>*>(&action));
#else
  action();
#endif
}

void prepare() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // or it would print its failures
  register_lzf();
}

void serve(const std::string& path, std::string_view image, connection& parent) {
  hid_t file = H5I_INVALID_HID;
  try {
    file = open_file(path, image);
  } catch (const fault& failure) {
    return send_fault(failure, parent);
  }
  send_status(hdf5_status::done, parent);
  while (true) {
    try {
      answer(file, parent);
    } catch (const fault& failure) {
      send_fault(failure, parent);
    }
  }
}

}  // namespace spikemine::datasets::hdf5
