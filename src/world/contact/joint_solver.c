#include "world/contact/joint_solver.h"

enum { MOST_ROWS = 256 };
/// The square of a sine under which a constraint adds no direction to the others.
static const double DEPENDENT = 1e-10;

static double product(const carom_joint_row *a, const carom_joint_row *b) {
    double sum = 0;
    if (a->body == b->body) sum += carom_dot(a->normal, b->normal);
    if (a->body == b->other) sum += carom_dot(a->normal, b->other_normal);
    if (a->other == b->body) sum += carom_dot(a->other_normal, b->normal);
    if (a->other == b->other && a->other != CAROM_NO_INDEX)
        sum += carom_dot(a->other_normal, b->other_normal);
    return sum;
}

static double *factor_row(const carom_joint_solver *solver, size_t index) {
    return solver->factor.items + index * (index + 1) / 2;
}

/// Writes the factor's row for a constraint that comes after the first `count`. Returns the square
/// of the part of it that they do not span.
static double factorise(carom_joint_solver *solver, const carom_joint_row *row, size_t count) {
    double *line = factor_row(solver, count), left = product(row, row);
    for (size_t i = 0; i < count; i++) {
        const double *earlier = factor_row(solver, i);
        double sum = product(row, &solver->rows.items[i]);
        for (size_t k = 0; k < i; k++) sum -= earlier[k] * line[k];
        line[i] = sum / earlier[i];
        left -= line[i] * line[i];
    }
    line[count] = sqrt(carom_most(left, DEPENDENT));
    return left;
}

/// Finds how much force each row gives up for a unit of the one just factorised. Returns the row
/// that runs out first, and after how many units in `*most`.
static size_t find_responses(carom_joint_solver *solver, double *most) {
    carom_joint_row *rows = solver->rows.items;
    size_t count = solver->rows.count, first = count;
    *most = INFINITY;
    for (size_t i = count; i-- > 0;) {
        double sum = factor_row(solver, count)[i];
        for (size_t k = i + 1; k < count; k++) sum -= factor_row(solver, k)[i] * rows[k].response;
        rows[i].response = sum / factor_row(solver, i)[i];
        if (rows[i].response <= DEPENDENT || rows[i].force / rows[i].response >= *most) continue;
        *most = rows[i].force / rows[i].response;
        first = i;
    }
    return first;
}

static void exert(carom_joint_solver *solver, carom_joint_row *row, double force) {
    carom_vec *velocities = solver->velocities.items;
    row->force += force;
    velocities[row->body] = carom_add_scaled(velocities[row->body], row->normal, force);
    if (row->other != CAROM_NO_INDEX)
        velocities[row->other] = carom_add_scaled(velocities[row->other], row->other_normal, force);
}

static double shortfall(const carom_joint_solver *solver, const carom_joint_row *row) {
    double lack = row->least - carom_dot(solver->velocities.items[row->body], row->normal);
    if (row->other == CAROM_NO_INDEX) return lack;
    return lack - carom_dot(solver->velocities.items[row->other], row->other_normal);
}

bool carom_joint_solver_add(carom_joint_solver *solver, carom_worker *worker, carom_joint_row row) {
    size_t count = solver->rows.count;
    if (count == MOST_ROWS ||
        !CAROM_MAKE_ROOM(worker, &solver->factor, (count + 1) * (count + 2) / 2))
        return false;
    for (row.force = 0;; solver->rows.count = count) {
        carom_joint_row *rows = solver->rows.items;
        double left = factorise(solver, &row, count), most = 0;
        size_t spent = find_responses(solver, &most);
        double needed = left > DEPENDENT ? shortfall(solver, &row) / left : INFINITY;
        double force = carom_least(needed, most);
        if (force == INFINITY) return false;
        exert(solver, &row, force);
        for (size_t i = 0; i < count; i++) exert(solver, &rows[i], -force * rows[i].response);
        if (force == needed) return CAROM_KEEP(worker, &solver->rows, row);
        count--;
        memmove(rows + spent, rows + spent + 1, (count - spent) * sizeof *rows);
        for (size_t i = spent; i < count; i++) factorise(solver, &rows[i], i);
    }
}

void carom_joint_solver_free(carom_joint_solver *solver, const carom_allocator *allocator) {
    CAROM_RELEASE(allocator, &solver->velocities);
    CAROM_RELEASE(allocator, &solver->rows);
    CAROM_RELEASE(allocator, &solver->factor);
}
