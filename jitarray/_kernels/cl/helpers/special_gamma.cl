// The gamma function and its relatives. Negative arguments are reflected to positive ones.

static MASK is_gamma_pole(T x)
{
    return (x <= 0) & (x == floor(x));
}

// sin(pi (x + y)), where the sum itself may not be representable.
static T sine_of_turns(T x, T y)
{
    T whole_x = rint(x), whole_y = rint(y), part_x = x - whole_x, part_y = y - whole_y;
    T carry = rint(part_x + part_y);
    T part = fabs(part_x) > fabs(part_y) ? (part_x - carry) + part_y : (part_y - carry) + part_x;
    MASK odd = (rint(whole_x * 0.5f) != whole_x * 0.5f) ^ (rint(whole_y * 0.5f) != whole_y * 0.5f);
    T value = part * fit_sine(part * part);
    return odd ^ (carry != 0) ? -value : value;
}

// gammaln(a) - ((a - 1/2) log(a) - a + log(2 pi) / 2), for a >= 1.
static T stirling_error(T a)
{
    return fit_stirling(1 / (a + 3));
}

// The same for any a > 0.
static T any_stirling_error(T a)
{
    T error = stirling_error(a < 1 ? a + 1 : a);
    return any(a < 1) ? (a < 1 ? error + (a + 0.5f) * (log1p(a) - log(a)) - 1 : error) : error;
}

static T special_gamma(T x)
{
    // gamma(size) is first * second, so that it can overflow while its reflection does not.
    // Below 24 it is a product, which gives factorials exactly.
    T size = fabs(x) > 200 ? (T)200 : fabs(x), rest = size < 24 ? size : (T)1, second = (T)1;
    for (int k = 0; k < 22 && any(rest >= 2); k++) {
        second = rest >= 2 ? second * (rest - 1) : second;
        rest = rest >= 2 ? rest - 1 : rest;
    }
    T part = rest < 1 ? rest : rest - 1;
    T first = mul_add(part * (part - 1), fit_gamma(part + 1), (T)1);
    if (any(size >= 24)) {
        T top = fmin(size, (T)(BITS == 32 ? 44 : 200)), root = pow(top, 0.5f * top - 0.25f);
        T scaled = root * exp(-top) * (sqrt((T)(2 * PI)) * exp(stirling_error(top)));
        first = size >= 24 ? scaled : first;
        second = size >= 24 ? root : second;
    }
    T result = size < 1 ? first / size : first * second;
    if (any(x < 0)) {
        T mirrored = PI / (sine_of_turns(x, (T)0) * (size < 1 ? (T)1 : size) * first) / second;
        result = x < 0 ? (is_gamma_pole(x) ? (T)NAN : mirrored) : result;
    }
    return isnan(x) | (x == 0) ? 1 / x : result;
}

static T positive_gammaln(T x)
{
    // The zeros at 1 and 2 are factors, so the error is relative there too.
    T logarithm = log(x), zeros = (x - 1) * (x < 1 ? x : x - 2);
    T near = zeros * fit_gammaln(x < 1 ? x + 1 : x) - (x < 1 ? logarithm : (T)0);
    T far = mul_add(x - 0.5f, logarithm - 1, stirling_error(x) + 0.5f * (log((T)(2 * PI)) - 1));
    return x < 3 ? near + 0 : far;
}

static T special_gammaln(T x)
{
    T result = positive_gammaln(fabs(x));
    if (any(x < 0)) {
        T product = fabs(x * sine_of_turns(x, (T)0)) / PI;
        T mirrored = x > -EPSILON ? result : -log(product) - result;
        result = x < 0 ? (is_gamma_pole(x) ? (T)INFINITY : mirrored) : result;
    }
    return isinf(x) ? x : result;
}

static T special_psi(T x)
{
    T y = x < 0 ? 1 - x : x, inverse = 1 / y, shifted = y < 1 ? y + 1 : y;
    T near = past_psi_root(shifted) * fit_psi(shifted) - (y < 1 ? inverse : (T)0);
    T result = y < 2 ? near : log(y) - inverse * fit_psi_tail(inverse);
    if (any(x < 0)) {
        T cotangent = sine_of_turns(x, (T)0.5f) / sine_of_turns(x, (T)0);
        result = x < 0 ? (is_gamma_pole(x) ? (T)NAN : result - PI * cotangent) : result;
    }
    return result;
}

// Stirling's formula for all three gammas, arranged so that its large terms don't cancel.
static T positive_betaln(T a, T b)
{
    T low = fmin(a, b), high = fmax(a, b), ratio = low / high, growth = log1p(ratio);
    T errors = any_stirling_error(low) + any_stirling_error(high) - any_stirling_error(a + b);
    T width = 0.5f * (log((T)(2 * PI)) - log(low) + growth);
    T bulk = low * (log_ratio(low, high, low - high) - growth);
    bulk -= ratio < EPSILON ? low : high * growth;
    return low == 1 ? 0 - log(high) : (high == 1 ? -log(low) : bulk + (width + errors));
}

// The beta function of any arguments is factor * exp(result). The caller gives a + b and the
// sines of pi times a, b and a + b, which it may know better than they can be found from a and b.
static T reflected_betaln(T a, T b, T sum, T sine_a, T sine_b, T sine_sum, T *factor)
{
    T low = fmin(a, b), high = fmax(a, b), sine_low = a < b ? sine_a : sine_b;
    MASK plain = low > 0, both = high < 0, across = !plain & (sum > 0);
    T first = plain ? low : (both | across ? 1 - low : 1 - sum);
    T second = both ? 1 - high : (across ? sum : high);
    *factor = across ? PI / (sine_low * high) : sine_sum / sine_low;
    *factor = plain ? (T)1 : (both ? PI * (sine_sum / sine_a) / (sine_b * (1 - sum)) : *factor);
    T result = positive_betaln(first, second);
    return both | across ? -result : result;
}

static T special_betaln(T a, T b)
{
    T low = fmin(a, b), high = fmax(a, b), factor, sine_a = (T)0, sine_b = (T)0, sine_sum = (T)0;
    if (any(low <= 0)) {
        sine_a = sine_of_turns(a, (T)0), sine_b = sine_of_turns(b, (T)0);
        sine_sum = sine_of_turns(a, b);
    }
    T result = reflected_betaln(a, b, a + b, sine_a, sine_b, sine_sum, &factor);
    // A pole of gamma(a + b) can cancel that of gamma(low). SciPy sees that for 32-bit integers.
    MASK pole = is_gamma_pole(a) | is_gamma_pole(b);
    MASK cancelled = (high > 0) & (high == floor(high)) & (a + b <= 0) & (low >= -0x1p31f);
    result += pole ? (T)0 : log(fabs(factor));
    result = isinf(high) ? (low < 0 ? high : (isinf(low) ? (T)NAN : -high)) : result;
    return pole & !cancelled ? (T)INFINITY : (isunordered(a, b) ? a + b : result);
}

static T special_binom(T n, T k)
{
    // A short product gives whole numbers exactly.
    MASK whole = k == floor(k);
    T count = whole & (n == floor(n)) & (n > 0) & (k > 0.5f * n) ? n - k : k, result = (T)1;
    MASK product = whole & (count >= 0) & (count <= 32);
    for (int i = 1; i <= 32 && any(product & (count >= (T)i)); i++) {
        T term = n - (count - (T)i);
        T next = fabs(result) < 0x1p60f ? result * term / (T)i : result * (term / (T)i);
        result = count >= (T)i ? next : result;
    }
    if (any(!product)) {
        T sine_k = -sine_of_turns(k, (T)0), sine_rest = -sine_of_turns(n, -k), factor;
        T logarithm = reflected_betaln(
            k + 1, (n - k) + 1, n + 2, sine_k, sine_rest, sine_of_turns(n, (T)0), &factor);
        T root = exp(-0.5f * logarithm), general = root / (factor * (n + 1)) * root;
        MASK vanishes = is_gamma_pole(k + 1) | ((n - k < -0.5f) & (sine_rest == 0));
        vanishes |= isinf(n) & (k < 0);
        result = product ? result : (vanishes ? (T)0 : general);
    }
    return ((n < 0) & (n == floor(n))) | isunordered(n, k) | (k == INFINITY) ? (T)NAN : result;
}
