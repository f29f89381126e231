#include "viewer/ui/line.h"
#include <ctype.h>

carom_line carom_format_number(double number) {
    if (!(fabs(number) < 1e12)) return carom_format("%g", number);
    return carom_format("%.15g", round(number * 1000) / 1000 + 0.0);
}

carom_line carom_format_vec(carom_vec v) {
    return carom_format("%s, %s, %s", carom_format_number(v.x).text, carom_format_number(v.y).text,
                        carom_format_number(v.z).text);
}

carom_line carom_format_surface(const carom_frame_actor *touched,
                                const carom_frame_surface *surface) {
    const carom_shape_info *info =
        touched && touched->shape ? carom_shape_describe(touched->shape) : NULL;
    carom_line text = carom_format("%s", carom_frame_text(surface->material));
    if (info && surface->part > 0 && surface->part <= info->part_count) {
        const char *name = carom_frame_text(info->parts[surface->part - 1].name);
        text = carom_format("%s%s%s", text.text, *text.text ? ", " : "",
                            *name ? name : carom_format("part %" PRIu32, surface->part).text);
    }
    if (surface->triangle)
        text = carom_format("%s%striangle %" PRIu32, text.text, *text.text ? ", " : "",
                            surface->triangle);
    return text;
}

carom_line carom_name_of(const carom_frame *frame, uint64_t id) {
    const carom_frame_actor *actor = carom_frame_find(frame, id);
    carom_spare_name spare;
    return carom_format("%s", carom_frame_name(actor ? actor->name : NULL, id, &spare));
}

bool carom_search_finds(const char *text, const char *part) {
    do {
        size_t at = 0;
        while (part[at] && tolower((unsigned char)text[at]) == tolower((unsigned char)part[at]))
            at++;
        if (!part[at]) return true;
    } while (*text++);
    return false;
}
