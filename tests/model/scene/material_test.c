// What a file's materials give its triangles: names, and colours from textures.
#include "scratch.h"

#define RED ((carom_model_color){255, 0, 0, 255})
#define BLUE ((carom_model_color){0, 0, 255, 255})

/// A TGA one pixel wide: red over blue.
static void save_image(const char *name) {
    static const uint8_t image[] = {0, 0, 2, 0, 0,  0,  0, 0, 0,   0,   0, 0,
                                    1, 0, 2, 0, 24, 32, 0, 0, 255, 255, 0, 0};
    scratch_bytes(name, image, sizeof image);
}

static const char *material_of(carom_model *model, carom_volume volume, uint32_t part,
                               uint32_t triangle) {
    carom_shape *shape = NULL;
    assert_ok(carom_model_shape(model, volume, &shape, NULL));
    const char *name = carom_shape_material(shape, part, triangle);
    return name ? name : "none";
}

TEST(the_triangles_of_a_model_have_their_materials_even_with_no_library) {
    carom_model *model =
        load(scratch_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nusemtl wet ice\n"
                                   "f 1 2 4\nusemtl (null)\nf 1 3 4\no a-convcolonly\nusemtl tin\n"
                                   "f 1 2 3\no b-colonly\nf 1 2 3\nusemtl oak\nf 1 2 4\n"),
             NULL);
    assert_string_equal(material_of(model, CAROM_VOLUME_MESH, CAROM_NO_INDEX, 0), "none");
    assert_string_equal(material_of(model, CAROM_VOLUME_MESH, CAROM_NO_INDEX, 1), "wet ice");
    assert_string_equal(material_of(model, CAROM_VOLUME_MESH, CAROM_NO_INDEX, 2), "none");
    assert_string_equal(material_of(model, CAROM_VOLUME_AUTHORED, 0, CAROM_NO_INDEX), "tin");
    assert_string_equal(material_of(model, CAROM_VOLUME_AUTHORED, 1, 0), "tin");
    assert_string_equal(material_of(model, CAROM_VOLUME_AUTHORED, 1, 1), "oak");
    carom_model_release(model);
}

TEST(each_triangle_of_an_obj_takes_the_colour_of_its_part_of_the_texture) {
    save_image("the flag.tga");
    scratch_text("a.mtl", "newmtl a\nKd 1 1 1\nmap_Kd -s 1 1 1 -clamp off the flag.tga\n"
                          "newmtl b\nKd 0 1 0\nmap_Kd absent.png\n");
    carom_model *model = load(
        scratch_text(
            "a.obj",
            "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0.9\nusemtl a\nvt 0 2.1\n"
            "f 1/1 2/1 3/1\nf 1/-1 2/-1 3/-1\nf 1 2 3\nvt 0 0\nvt 0 1\nvt 1 0.5\nf 1/3 2/4 3/5\n"
            "usemtl b\nf 1/1 2/1 3/1\n"),
        NULL);
    const carom_model_color *colors = carom_model_describe(model)->colors;
    assert_color(colors[0], RED);
    assert_color(colors[1], BLUE);
    assert_color(colors[2], (carom_model_color){0});
    assert_true(colors[3].red > 60 && colors[3].blue > 60);
    assert_color(colors[4], (carom_model_color){0, 255, 0, 255});
    carom_model_release(model);
}

TEST(a_gltf_texture_is_moved_as_its_material_says) {
    save_image("a.tga");
    scratch_bytes("a.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0.1F, 1, 0.1F, 0, 0.2F},
                  15 * sizeof(float));
    draft file = {0};
    draft_print(
        &file,
        "{'asset': {}, 'buffers': [{'uri': 'a.bin'}], 'bufferViews': [{'buffer': 0}], 'accessors': "
        "["
        "{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}, {'bufferView': 0, "
        "'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'}], 'scenes': "
        "[{'nodes': [0]}],"
        "'nodes': [{'mesh': 0}], 'images': [{'uri': 'a.tga'}], 'textures': [{'source': 0}], "
        "'materials': ["
        "{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}, {'pbrMetallicRoughness': "
        "{'baseColorTexture': {'index': 0, 'texCoord': 1, 'extensions': {'KHR_texture_transform': "
        "{'offset': [0, 0.5]}}}}}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, "
        "'TEXCOORD_0': 1}, 'material': 0}, {'attributes': {'POSITION': 0, 'TEXCOORD_1': 1}, "
        "'material': 1}]}]}");
    draft_double_quotes(&file);
    carom_model *model = load(scratch_text("a.gltf", file.data), NULL);
    assert_color(carom_model_describe(model)->colors[0], RED);
    assert_color(carom_model_describe(model)->colors[1], BLUE);
    carom_model_release(model);
}

TEST(an_fbx_texture_takes_the_place_of_the_diffuse_colour) {
    save_image("a.tga");
    draft file = {0};
    draft_print(
        &file,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
        "Objects: {\n Geometry: 1, 'Geometry::', 'Mesh' {\n  Vertices: *9 {\n   a: "
        "0,0,0,100,0,0,0,100,0\n  }\n"
        "  PolygonVertexIndex: *3 {\n   a: 0,1,-3\n  }\n  LayerElementMaterial: 0 {\n   "
        "MappingInformationType: 'AllSame'\n"
        "   ReferenceInformationType: 'IndexToDirect'\n   Materials: *1 {\n    a: 0\n   }\n  }\n"
        "  LayerElementUV: 0 {\n   MappingInformationType: 'ByPolygonVertex'\n   "
        "ReferenceInformationType: 'Direct'\n"
        "   UV: *6 {\n    a: 0,0.1,1,0.1,0,0.2\n   }\n  }\n  Layer: 0 {\n   LayerElement: {\n    "
        "Type: 'LayerElementMaterial'\n"
        "    TypedIndex: 0\n   }\n   LayerElement: {\n    Type: 'LayerElementUV'\n    TypedIndex: "
        "0\n   }\n  }\n }\n"
        " Model: 2, 'Model::a', 'Mesh' {\n  Version: 232\n }\n Material: 3, 'Material::a', '' {\n  "
        "ShadingModel: 'phong'\n }\n"
        " Texture: 4, 'Texture::a', '' {\n  RelativeFilename: 'a.tga'\n }\n}\n"
        "Connections: {\n C: 'OO',2,0\n C: 'OO',1,2\n C: 'OO',3,2\n C: "
        "'OP',4,3,'DiffuseColor'\n}\n");
    draft_double_quotes(&file);
    carom_model *model = load(scratch_text("a.fbx", file.data), NULL);
    assert_non_null(carom_model_describe(model)->colors);
    assert_color(carom_model_describe(model)->colors[0], BLUE);
    carom_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangles_of_a_model_have_their_materials_even_with_no_library),
        cmocka_unit_test(each_triangle_of_an_obj_takes_the_colour_of_its_part_of_the_texture),
        cmocka_unit_test(a_gltf_texture_is_moved_as_its_material_says),
        cmocka_unit_test(an_fbx_texture_takes_the_place_of_the_diffuse_colour),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
