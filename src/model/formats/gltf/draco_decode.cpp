#include "model/formats/gltf/draco_decode.h"
#include <draco/compression/decode.h>

namespace {

/// glTF's number for the type, or 0 if it has none.
uint32_t component_type(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return 5120;
    case draco::DT_UINT8: return 5121;
    case draco::DT_INT16: return 5122;
    case draco::DT_UINT16: return 5123;
    case draco::DT_UINT32: return 5125;
    case draco::DT_FLOAT32: return 5126;
    default: return 0;
    }
}

} // namespace

bool carom_draco_decode(const char *data, size_t size,
                        void (*write)(void *context, const void *bytes, size_t size),
                        void *context) try {
    draco::DecoderBuffer packed;
    packed.Init(data, size);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&packed);
    if (!decoded.ok()) return false;
    const draco::Mesh &mesh = *decoded.value();

    carom_draco_array array = {CAROM_DRACO_INDICES, component_type(draco::DT_UINT32), 1,
                               3 * mesh.num_faces()};
    write(context, &array, sizeof array);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        write(context, mesh.face(face).data(), 3 * sizeof(uint32_t));

    for (int i = 0; i < mesh.num_attributes(); i++) {
        const draco::PointAttribute &attribute = *mesh.attribute(i);
        array = {attribute.unique_id(), component_type(attribute.data_type()),
                 static_cast<uint32_t>(attribute.num_components()), mesh.num_points()};
        if (attribute.attribute_type() == draco::GeometryAttribute::NORMAL || array.type == 0)
            continue;
        write(context, &array, sizeof array);
        size_t item =
            array.width * static_cast<size_t>(draco::DataTypeLength(attribute.data_type()));
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
            write(context, attribute.GetAddressOfMappedIndex(point), item);
    }
    return true;
} catch (const std::exception &) {
    return false;
}
