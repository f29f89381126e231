#include "viewer/ui/ui.h"
#include <SDL.h>
#include <algorithm>
#include <backends/imgui_impl_opengl3.h>
#include <cmath>
#include <cstring>
#include <imgui.h>
#include <initializer_list>
#include <string_view>

extern "C" {
#include "embedded_font.h"
}

namespace {

constexpr float font_pixels = 15;
/// ImGui's indices have 16 bits, and it aborts if one text needs more vertices, at 4 a character.
constexpr size_t most_bytes_at_once = 16000;

/// Calls `show` with runs of whole lines that ImGui can take. It cuts short a line that is too
/// long.
template <typename Show> void in_pieces(std::string_view text, Show show) {
    while (text.size() > most_bytes_at_once) {
        size_t end = text.rfind('\n', most_bytes_at_once);
        if (end == std::string_view::npos) end = text.find('\n');
        show(text.data(), text.data() + std::min(end, most_bytes_at_once));
        if (end == std::string_view::npos) return;
        text.remove_prefix(end + 1);
    }
    show(text.data(), text.data() + text.size());
}

/// Calls `show` with each line. It breaks at spaces, where ImGui would also break "0.5" at its
/// point.
template <typename Show> void in_wrapped_lines(std::string_view text, float width, Show show) {
    for (text = text.substr(0, most_bytes_at_once); !text.empty();) {
        std::string_view line = text.substr(0, text.find('\n'));
        const char *fitting = nullptr;
        ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width, 0, line.data(),
                                        line.data() + line.size(), &fitting);
        auto length = size_t(fitting - line.data());
        if (length < line.size() && line.rfind(' ', length) != std::string_view::npos)
            length = line.rfind(' ', length);
        show(line.data(), line.data() + length);
        bool at_gap = length < text.size() && (text[length] == ' ' || text[length] == '\n');
        text.remove_prefix(at_gap || length == 0 ? length + 1 : length);
    }
}

ImVec2 vec(carom_xy at) {
    return {at.x, at.y};
}

ImVec2 corner(carom_rect rect) {
    return {rect.x + rect.width, rect.y + rect.height};
}

void set_colors(carom_ink ink, std::initializer_list<ImGuiCol> parts) {
    for (ImGuiCol part : parts)
        ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(ink);
}

void set_style(float scale) {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.WindowBorderSize = style.PopupBorderSize = 0;
    style.WindowMinSize = {1, 1};
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
    set_colors(CAROM_INK_TEXT, {ImGuiCol_Text});
    set_colors(CAROM_INK_DIM, {ImGuiCol_TextDisabled});
    set_colors(CAROM_INK_PANEL, {ImGuiCol_WindowBg, ImGuiCol_Tab, ImGuiCol_ScrollbarBg});
    set_colors(CAROM_INK_WELL, {ImGuiCol_PopupBg});
    set_colors(CAROM_INK_CONTROL,
               {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TabActive, ImGuiCol_Border});
    set_colors(CAROM_INK_HOVER,
               {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
    set_colors(CAROM_INK_CHOSEN, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
    set_colors(CAROM_INK_ACCENT, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    set_colors(carom_ink_fade(CAROM_INK_ACCENT, 0.6), {ImGuiCol_SliderGrab});
}

void load_font(float scale) {
    // Latin, Greek and Cyrillic; punctuation; arrows and signs; shapes; the replacement character.
    static const ImWchar ranges[] = {0x20,   0x52f,  0x1e00, 0x1eff, 0x2010, 0x20bf, 0x2190, 0x2265,
                                     0x25a0, 0x25ff, 0x2713, 0x2717, 0xfffd, 0xfffd, 0};
    const int size = sizeof embedded_font_ttf - 1; // 0 if the build found no font.
    ImFontConfig config;
    config.FontDataOwnedByAtlas = size == 0;
    config.SizePixels = std::round(font_pixels * scale);
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    if (size == 0)
        fonts->AddFontDefault(&config);
    else
        fonts->AddFontFromMemoryTTF(const_cast<char *>(embedded_font_ttf), size, config.SizePixels,
                                    &config, ranges);
}

void map_keys(ImGuiIO &io) {
    const struct {
        ImGuiKey key;
        SDL_Scancode code;
    } keys[] = {{ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
                {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
                {ImGuiKey_Home, SDL_SCANCODE_HOME},
                {ImGuiKey_End, SDL_SCANCODE_END},
                {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
                {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
                {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
                {ImGuiKey_KeyPadEnter, SDL_SCANCODE_KP_ENTER},
                {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},
                {ImGuiKey_A, SDL_SCANCODE_A},
                {ImGuiKey_C, SDL_SCANCODE_C},
                {ImGuiKey_V, SDL_SCANCODE_V},
                {ImGuiKey_X, SDL_SCANCODE_X},
                {ImGuiKey_Z, SDL_SCANCODE_Z}};
    for (const auto &entry : keys) io.KeyMap[entry.key] = entry.code;
    io.SetClipboardTextFn = [](void *, const char *text) { SDL_SetClipboardText(text); };
    io.GetClipboardTextFn = [](void *) -> const char * {
        ImGuiIO &current = ImGui::GetIO();
        SDL_free(current.ClipboardUserData);
        return static_cast<char *>(current.ClipboardUserData = SDL_GetClipboardText());
    };
}

/// In a text field, shortcuts such as Ctrl-A go by the letter on the key and not by its place.
int editing_key(const SDL_Keysym &key) {
    return key.sym >= SDLK_a && key.sym <= SDLK_z ? SDL_SCANCODE_A + key.sym - SDLK_a
                                                  : key.scancode;
}

int button_of(Uint8 button) {
    if (button == SDL_BUTTON_LEFT) return ImGuiMouseButton_Left;
    return button == SDL_BUTTON_RIGHT ? ImGuiMouseButton_Right : ImGuiMouseButton_Middle;
}

} // namespace

bool carom_ui_create(float scale) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    map_keys(io);
    set_style(scale);
    load_font(scale);
    if (ImGui_ImplOpenGL3_Init("#version 330 core")) return true;
    ImGui::DestroyContext();
    return false;
}

void carom_ui_destroy() {
    SDL_free(ImGui::GetIO().ClipboardUserData);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

// ImGui's own SDL back end asks where the mouse is now, which misplaces a click that was queued.
void carom_ui_take_event(const SDL_Event *event, float pixel_ratio) {
    ImGuiIO &io = ImGui::GetIO();
    auto point = [&](int x, int y) {
        io.MousePos = {float(x) * pixel_ratio, float(y) * pixel_ratio};
    };
    switch (event->type) {
    case SDL_MOUSEMOTION: point(event->motion.x, event->motion.y); break;
    case SDL_MOUSEWHEEL: io.MouseWheel += float(event->wheel.y); break;
    case SDL_TEXTINPUT: io.AddInputCharactersUTF8(event->text.text); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        point(event->button.x, event->button.y);
        if (event->button.button <= SDL_BUTTON_RIGHT)
            io.MouseDown[button_of(event->button.button)] = event->type == SDL_MOUSEBUTTONDOWN;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        io.KeysDown[editing_key(event->key.keysym)] = event->type == SDL_KEYDOWN;
        io.KeyShift = event->key.keysym.mod & KMOD_SHIFT;
        io.KeyCtrl = event->key.keysym.mod & KMOD_CTRL;
        break;
    default: break;
    }
}

bool carom_ui_typing() {
    return ImGui::GetIO().WantTextInput;
}

void carom_ui_begin(int width, int height, float seconds) {
    ImGui::GetIO().DisplaySize = {float(width), float(height)};
    // On a slow machine a long frame would turn one press of a key into a repeat.
    ImGui::GetIO().DeltaTime = std::fmin(std::fmax(seconds, 1e-4F), 0.05F);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void carom_ui_end() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void carom_ui_panel_begin(const char *id, carom_rect rect, carom_panel_kind kind) {
    ImGuiWindowFlags flags =
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
    bool floating = kind == CAROM_PANEL_FLOATING;
    if (!floating)
        flags |= ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollbar |
                 ImGuiWindowFlags_NoScrollWithMouse;
    if (kind == CAROM_PANEL_CLEAR) flags |= ImGuiWindowFlags_NoBackground;
    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({rect.width, rect.height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, floating ? ImGui::GetFontSize() / 2 : 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, floating ? 1 : 0);
    ImGui::Begin(id, nullptr, flags);
    ImGui::PopStyleVar(2);
    ImGui::PushClipRect({rect.x, rect.y}, {rect.x + rect.width, rect.y + ImGui::GetWindowHeight()},
                        false);
}

void carom_ui_panel_end() {
    ImGui::PopClipRect();
    ImGui::End();
}

void carom_ui_scroll_begin(const char *id, float height) {
    ImGui::BeginChild(id, {0, height});
}

void carom_ui_scroll_end() {
    ImGui::EndChild();
}

int carom_ui_tabs(const char *id, const char *const *labels, int count) {
    int chosen = 0;
    if (!ImGui::BeginTabBar(id)) return chosen;
    for (int i = 0; i < count; i++) {
        if (!ImGui::BeginTabItem(labels[i])) continue;
        chosen = i;
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
    return chosen;
}

void carom_ui_push_id(int id) {
    ImGui::PushID(id);
}

void carom_ui_pop_id() {
    ImGui::PopID();
}

carom_rect carom_ui_room() {
    ImVec2 at = ImGui::GetCursorScreenPos(), size = ImGui::GetContentRegionAvail();
    return {at.x, at.y, size.x, size.y};
}

carom_rect carom_ui_space(float width, float height) {
    carom_rect room = carom_ui_room();
    carom_rect rect = {room.x, room.y, width > 0 ? width : room.width, height};
    ImGui::Dummy({rect.width, rect.height});
    return rect;
}

void carom_ui_same_line(float x) {
    ImGui::SameLine(x);
}

void carom_ui_text(carom_ink ink, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ink);
    ImGui::PushTextWrapPos();
    in_pieces(text, ImGui::TextUnformatted);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void carom_ui_caption(carom_ink ink, const char *text) {
    ImGui::AlignTextToFramePadding();
    ImGui::PushStyleColor(ImGuiCol_Text, ink);
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
}

void carom_ui_tip(const char *text) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::TextUnformatted(text);
    ImGui::EndTooltip();
}

bool carom_ui_button(const char *label, float width, bool lit, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? CAROM_INK_CHOSEN : CAROM_INK_CONTROL);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          lit ? carom_ink_mix(CAROM_INK_CHOSEN, CAROM_INK_ACCENT, 0.2)
                              : CAROM_INK_HOVER);
    bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    ImGui::EndDisabled();
    return pressed;
}

bool carom_ui_checkbox(const char *label, bool *value) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y / 4});
    bool changed = ImGui::Checkbox(label, value);
    ImGui::PopStyleVar();
    return changed;
}

bool carom_ui_field(const char *id, const char *hint, char *text, size_t size, float width) {
    ImGui::SetNextItemWidth(width > 0 ? width : -FLT_MIN);
    ImGui::InputTextWithHint(id, hint, text, size);
    return ImGui::IsItemDeactivatedAfterEdit();
}

bool carom_ui_slider(const char *id, double *value, double least, double most, const char *format) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (std::isfinite(least) && std::isfinite(most) && std::fmax(-least, most) < FLT_MAX) {
        ImGui::SliderScalar(id, ImGuiDataType_Double, value, &least, &most, format,
                            ImGuiSliderFlags_AlwaysClamp);
    } else {
        float speed = float(std::fmax(std::fabs(*value), 1) / 200);
        ImGui::DragScalar(id, ImGuiDataType_Double, value, speed, nullptr, nullptr, format);
        *value = std::fmin(std::fmax(*value, least), most);
    }
    return ImGui::IsItemDeactivatedAfterEdit();
}

bool carom_ui_editing() {
    return ImGui::IsItemActive();
}

carom_pointer carom_ui_area(const char *id, carom_rect rect) {
    const ImGuiIO &io = ImGui::GetIO();
    ImGui::SetCursorScreenPos({rect.x, rect.y});
    ImGui::InvisibleButton(id, {std::fmax(rect.width, 1.0F), std::fmax(rect.height, 1.0F)},
                           ImGuiButtonFlags_MouseButtonMask_);
    carom_pointer pointer = {};
    pointer.hovered = ImGui::IsItemHovered();
    for (int button = 0; ImGui::IsItemActive() && button <= ImGuiMouseButton_Middle; button++)
        pointer.held |= unsigned(io.MouseDown[button]) << button;
    pointer.clicked = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                      io.MouseDragMaxDistanceSqr[0] < io.MouseDragThreshold * io.MouseDragThreshold;
    pointer.dragging = pointer.held && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    pointer.extending = carom_ui_extending();
    pointer.at = {io.MousePos.x, io.MousePos.y};
    if (pointer.held && !ImGui::IsItemActivated())
        pointer.moved = {io.MouseDelta.x, io.MouseDelta.y};
    if (pointer.hovered) pointer.wheel = io.MouseWheel;
    return pointer;
}

void carom_ui_rows(size_t count, size_t reveal, void (*row)(void *context, size_t index),
                   void *context) {
    float step = ImGui::GetTextLineHeightWithSpacing();
    if (reveal != SIZE_MAX) {
        float top = ImGui::GetCursorPosY() + step * float(reveal);
        float lowest = top + step - ImGui::GetWindowHeight();
        ImGui::SetScrollY(std::fmin(std::fmax(ImGui::GetScrollY(), lowest), top));
    }
    ImGuiListClipper clipper;
    clipper.Begin(int(count), step);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            ImGui::PushID(i);
            row(context, size_t(i));
            ImGui::PopID();
        }
    }
}

bool carom_ui_row(bool chosen, float height, carom_rect *rect) {
    if (height == 0) height = ImGui::GetTextLineHeight();
    *rect = carom_ui_room();
    rect->height = height;
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered, chosen ? CAROM_INK_CHOSEN : CAROM_INK_CONTROL);
    bool clicked = ImGui::Selectable("##row", chosen, 0, {0, height});
    ImGui::PopStyleColor();
    return clicked;
}

bool carom_ui_hovered() {
    return ImGui::IsItemHovered();
}

carom_xy carom_ui_mouse() {
    return {ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y};
}

bool carom_ui_extending() {
    return ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl;
}

carom_xy carom_ui_measure(const char *text) {
    ImVec2 size = ImGui::CalcTextSize(text);
    return {size.x, size.y};
}

void carom_paint_text(carom_xy at, carom_ink ink, const char *text) {
    in_pieces(text, [&](const char *start, const char *end) {
        ImGui::GetWindowDrawList()->AddText(vec(at), ink, start, end);
        at.y += ImGui::GetFontSize() * float(1 + std::count(start, end, '\n'));
    });
}

float carom_ui_wrapped_height(const char *text, float width) {
    float height = 0;
    in_wrapped_lines(text, width,
                     [&](const char *, const char *) { height += ImGui::GetFontSize(); });
    return height;
}

void carom_paint_wrapped(carom_rect cell, carom_ink ink, const char *text) {
    float y = cell.y;
    in_wrapped_lines(text, cell.width, [&](const char *start, const char *end) {
        if (y + ImGui::GetFontSize() / 2 < corner(cell).y)
            ImGui::GetWindowDrawList()->AddText({cell.x, y}, ink, start, end);
        y += ImGui::GetFontSize();
    });
}

void carom_paint_cell(carom_rect cell, carom_ink ink, const char *text) {
    ImVec4 clip = {cell.x, cell.y, corner(cell).x, corner(cell).y};
    ImGui::GetWindowDrawList()->AddText(
        nullptr, 0, {cell.x, cell.y}, ink, text,
        text + std::min(std::strcspn(text, "\n"), most_bytes_at_once), 0, &clip);
}

void carom_paint_rect(carom_rect rect, carom_ink ink, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled({rect.x, rect.y}, corner(rect), ink, rounding);
}

void carom_paint_line(carom_xy from, carom_xy to, carom_ink ink, float width) {
    ImGui::GetWindowDrawList()->AddLine(vec(from), vec(to), ink, width);
}

void carom_paint_ring(carom_xy center, float radius, int sides, carom_ink ink, float width) {
    if (width > 0)
        ImGui::GetWindowDrawList()->AddCircle(vec(center), radius, ink, sides, width);
    else
        ImGui::GetWindowDrawList()->AddCircleFilled(vec(center), radius, ink, sides);
}
