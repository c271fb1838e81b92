// Arithmetic with points and vectors in space.

/** @typedef {[number, number, number]} Vector */

/** @type {(one: Vector, other: Vector) => Vector} */
export const add = (one, other) => [one[0] + other[0], one[1] + other[1], one[2] + other[2]];

/** @type {(one: Vector, other: Vector) => Vector} */
export const subtract = (one, other) => [one[0] - other[0], one[1] - other[1], one[2] - other[2]];

/** @type {(vector: Vector, factor: number) => Vector} */
export const scale = (vector, factor) => [vector[0] * factor, vector[1] * factor, vector[2] * factor];

/** @type {(one: Vector, other: Vector) => number} */
export const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];

/** @type {(vector: Vector) => number} */
export const length = (vector) => Math.hypot(...vector);

/** @type {(vector: Vector) => Vector} */
export const unit = (vector) => scale(vector, 1 / length(vector));

/**
 * @param {Vector} one
 * @param {Vector} other
 * @returns {Vector}
 */
export function cross([x, y, z], [otherX, otherY, otherZ]) {
  return [y * otherZ - z * otherY, z * otherX - x * otherZ, x * otherY - y * otherX];
}

/**
 * @param {Vector} vector
 * @param {Vector} axis Its length is 1.
 * @param {number} radians
 * @returns {Vector}
 */
export function rotate(vector, axis, radians) {
  const along = scale(axis, dot(axis, vector));
  const across = subtract(vector, along);
  const turned = add(scale(across, Math.cos(radians)), scale(cross(axis, across), Math.sin(radians)));
  return add(along, turned);
}

/**
 * The sum of three axes, each times its amount.
 * @param {Vector[]} axes
 * @param {Vector} amounts
 * @returns {Vector}
 */
export function combine([first, second, third], amounts) {
  return add(add(scale(first, amounts[0]), scale(second, amounts[1])), scale(third, amounts[2]));
}

/**
 * The amounts for which `combine` gives this vector. The axes need not be square to each other.
 * @param {Vector[]} axes
 * @param {Vector} vector
 * @returns {Vector}
 */
export function decompose([first, second, third], vector) {
  const volume = dot(first, cross(second, third));
  return [
    dot(vector, cross(second, third)) / volume,
    dot(vector, cross(third, first)) / volume,
    dot(vector, cross(first, second)) / volume,
  ];
}
