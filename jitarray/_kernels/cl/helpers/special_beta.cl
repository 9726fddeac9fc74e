// The incomplete beta function, and the distributions that come from it. The incomplete gamma
// function is its limit as one parameter grows without bound, so either may be infinite here.
//
// With y = 1 - x, the distance from the mean is measured by gap = a y - b x. Large parameters
// magnify its error, so each caller finds it from its own arguments, without cancellation.

// excess - a log(value / a), where value = a + excess.
static T deviance(T a, T value, T excess)
{
    T v = 0.5f * excess / (a + 0.5f * excess), leading = excess * v;
    T result = mul_add(leading, (v - 1) * v * fit_atanh(v * v), leading);
    MASK far = fabs(v) > 0.5f;
    return any(far) ? (far ? mul_add(-a, log_ratio(value, a, excess), excess) : result) : result;
}

// gammaln(b + a) - gammaln(b) - a log(b + a) for b >= 1, with an error in proportion to a.
static T log_rising_rest(T b, T a)
{
    T before = 1 / (b + 3), after = 1 / (b + a + 3);
    T errors = a * before * after * fit_stirling_slope(before, after);
    T ratio = a / b;
    return (ratio < EPSILON ? -0.5f * ratio : (b - 0.5f) * log1p(ratio) - a) - errors;
}

// Either tail by the power series in x, for x <= 1/2 and small a and b x. As a falls the lower
// tail nears 1, so the upper one takes the 1 out of the leading factor first.
static T beta_series(T a, T b, T x, T bx, MASK upper, MASK active)
{
    T term = (T)1, sum = (T)0;
    for (int k = 1; k <= BITS && any(active); k++) {
        term *= x - bx / (T)k;
        sum = active ? sum + term / (a + (T)k) : sum;
        active &= fabs(term) > (T)k * (EPSILON / 16);
    }
    T exponent = a * log(mul_add(a + 1, x, bx) / (a + 1)) - log1p(a / b);
    exponent += log_rising_rest(b + 1, a) - log_rising_rest((T)1, a);
    T leading = exp(exponent);
    return upper ? -expm1(exponent) - leading * a * sum : leading * mul_add(a, sum, (T)1);
}

// x^a y^b / B(a, b) over the lower tail, for gap >= 0: the even part of the usual continued
// fraction. It is summed as a series of the steps between its convergents.
static T beta_fraction(T a, T x, T bx, T gap, MASK active)
{
    T w = 1 / (a + 1), sum = (1 - w) * (gap + 1), step = (T)-1, ratio = (T)1;
    for (int k = 1; k <= 400 && any(active); k++) {
        T m = (T)k, share = 1 - m * w, pull = m * (bx - m * x), next = 1 / (a + (2 * m + 1));
        T above = share * pull * (share * x + bx * w);
        T below = m + pull * w + (1 - (m + 1) * next) * (gap + 1 + m * (2 - x));
        T carried = k == 1 ? above : above * ratio;
        ratio = 1 / (k == 1 ? below : below + carried);
        step *= -carried * ratio;
        sum = active ? sum + step : sum;
        active &= fabs(step) > sum * (EPSILON / 4);
        w = next;
    }
    return sum;
}

// The integral of the density over its value at the mean, from `gap` to where it vanishes.
// With two large parameters the fraction is slow near the mean, but the density is nearly normal.
static T beta_quadrature(T a, T b, T gap, T variance)
{
    T reach = (T)(BITS == 32 ? 7 : 9.25f), skew = variance / b - variance / a;
    T length = reach * (sqrt(variance) + skew * reach / 3) - gap, sum = (T)0, node, weight;
    for (int k = 0; gauss_point(k, &node, &weight); k++) {
        T at = mul_add(length, node, gap);
        T height = exp(-deviance(a, a - at, -at) - deviance(b, b + at, at));
        sum += weight * height / ((1 - at / a) * (1 + at / b));
    }
    return sum * length / variance;
}

// The lower tail for gap >= 0 and a >= 1. `ay` and `bx` are those products.
static T beta_small_tail(T a, T b, T x, T y, T ay, T bx, T gap, MASK active)
{
    T distance = deviance(a, mul_add(a, x, bx), -gap) + deviance(b, mul_add(b, y, ay), gap);
    T low = fmin(a, b), high = fmax(a, b), variance = low / (1 + low / high);
    T errors = stirling_error(a + b) - stirling_error(high) - any_stirling_error(low);
    T peak = sqrt(variance / (2 * PI)) * exp(errors), height = exp(-distance);
    MASK central = active & (low > 200) & (distance < 4.5f);
    T tail = peak / beta_fraction(a, x, bx, gap, active & !central & (height > 0)) * height;
    if (any(central))
        tail = central ? peak * beta_quadrature(a, b, central ? gap : (T)0, variance) : tail;
    return height > 0 ? tail : (T)0;
}

// The lower or upper tail, for x <= 1/2. Only the `active` lanes need be in the domain.
static T left_beta_tail(T a, T b, T x, T bx, T gap, MASK upper, MASK active)
{
    MASK series = active & (a < 1.5f) & (bx < 1.5f), right = gap < 0;
    T result = (T)0, y = 1 - x, ay = a * y;
    if (any(series))
        result = beta_series(a, b, x, bx, upper, series);
    active &= !series;
    if (any(active)) {
        T tail = beta_small_tail(right ? b : a, right ? a : b, right ? y : x, right ? x : y,
                                 right ? bx : ay, right ? ay : bx, fabs(gap), active);
        result = active ? (right ^ upper ? 1 - tail : tail) : result;
    }
    return result < 0 ? (T)0 : (result > 1 ? (T)1 : result + 0);
}

static T beta_tail(T a, T b, T x, T y, T ay, T bx, T gap, MASK upper, MASK active)
{
    MASK flip = x > y;
    return left_beta_tail(flip ? b : a, flip ? a : b, flip ? y : x, flip ? ay : bx,
                          flip ? -gap : gap, upper ^ flip, active);
}

// A tail whose lower form is 0 in the lanes `none`, 1 in `all`, and NaN outside `valid`.
static T with_edges(T tail, MASK upper, MASK none, MASK all, MASK valid)
{
    return valid ? (none | all ? (all ^ upper ? (T)1 : (T)0) : tail) : (T)NAN;
}

static T incomplete_gamma(T a, T x, int complement)
{
    MASK upper = (MASK)-complement, none = (x == 0) | isinf(a), all = (a == 0) | isinf(x);
    MASK valid = (a >= 0) & (x >= 0) & !((a == 0) & (x == 0)) & !(isinf(a) & isinf(x));
    T tail = left_beta_tail(a, (T)INFINITY, (T)0, x, a - x, upper, valid & !none & !all);
    return with_edges(tail, upper, none, all, valid);
}

static T incomplete_beta(T a, T b, T x, int complement)
{
    MASK upper = (MASK)-complement;
    MASK valid = (a >= 0) & (b >= 0) & (x >= 0) & (x <= 1);
    valid &= !((a == b) & ((a == 0) | isinf(a)));
    MASK all = (x == 1) | ((x > 0) & ((a == 0) | isinf(b))), none = (x == 0) | (b == 0) | isinf(a);
    // Both products are carried with their rounding errors, and so is y.
    T y = 1 - x, ay = a * y, bx = b * x;
    T gap = (ay - bx) + ((product_error(a, y) - product_error(b, x)) + a * ((1 - y) - x));
    T tail = beta_tail(a, b, x, y, ay, bx, gap, upper, valid & !none & !all);
    return with_edges(tail, upper, none, all, valid);
}

// A tail of the F distribution.
static T ratio_tail(T above, T below, T f, MASK upper, MASK active)
{
    // Scaled by a power of two, so that the product with f can't overflow.
    T scale = 0.25f * unit_scale(fmax(above, below)), top = above * scale, bottom = below * scale;
    T total = mul_add(top, f, bottom), x = top * f / total, y = bottom / total;
    // The smaller of x and y may underflow, so the rest comes from the larger, by b x = f a y.
    T a = fmax(0.5f * above, (T)SMALLEST), b = fmax(0.5f * below, (T)SMALLEST);
    T ay = x > y ? b * x / f : a * y, bx = x > y ? b * x : ay * f;
    T gap = (f > 2) & (x > y) ? ay - bx : ay * (1 - f);
    return beta_tail(a, b, x, y, ay, bx, gap, upper, active);
}

static T f_distribution(T above, T below, T f, int complement)
{
    MASK upper = (MASK)-complement;
    MASK valid = (above > 0) & (below > 0) & (f >= 0) & (isinf(f) | !(isinf(above) | isinf(below)));
    T tail = ratio_tail(above, below, f, upper, valid & (f > 0) & isfinite(f));
    return with_edges(tail, upper, f == 0, isinf(f), valid);
}

// With more degrees of freedom than this, Student's distribution rounds to the normal one.
static T student_freedom(T df)
{
    return clamp(df, (T)(2 * SMALLEST), (T)(BITS == 32 ? 0x1p44f : 0x1p80f));
}

// The mass of Student's distribution outside [-t, t], or inside it.
static T student_mass(T df, T t, MASK outside, MASK active)
{
    // Far out, where t^2 may overflow, the tail is a power of t.
    T edge = fmin(t, sqrt(df) * (T)(BITS == 32 ? 0x1p24f : 0x1p40f));
    T mass = ratio_tail((T)1, df, edge * edge, outside, active);
    if (any(t > edge)) {
        T exponent = df * log_ratio(edge, t, edge - t);
        mass = t > edge ? mass * exp(exponent) - (outside ? (T)0 : expm1(exponent)) : mass;
    }
    return mass;
}

static T special_stdtr(T df, T t)
{
    MASK valid = (df > 0) & !isnan(t);
    T tail = 0.5f * student_mass(student_freedom(df), fabs(t), (MASK)-1, valid);
    return valid ? (t > 0 ? 1 - tail : tail) : (T)NAN;
}

// Newton's method on the logarithm of the smaller mass, as a function of log(t). That function is
// concave, so the method converges from any start.
static T special_stdtrit(T df, T p)
{
    MASK valid = (df > 0) & (p >= 0) & (p <= 1);
    df = student_freedom(df);
    T tail = fmin(p, 1 - p), z = special_ndtri(tail), w = z * z / df;
    MASK outside = tail < 0.25f, active = valid & (tail > 0) & (tail < 0.5f);
    T wanted = outside ? 2 * tail : 1 - 2 * tail, root = sqrt(df);
    T t = fmin(times_exp(root * sqrt(-expm1(-w)), 0.5f * w), (T)LARGEST);
    T log_scale = LN2 - positive_betaln(0.5f * df, (T)0.5f);
    for (int k = 0; k < 40 && any(active); k++) {
        T mass = student_mass(df, t, outside, active), u = t / root;
        T log_u = log(t) - log(root), spread = u > 0x1p30f ? log_u : 0.5f * log1p(u * u);
        T slope = exp(log_scale + (log_u - spread) - df * spread - log(mass));
        T step = log(outside ? mass / wanted : wanted / mass) / slope;
        active &= mass > 0;
        MASK beyond = (t == LARGEST) & (step > 0);
        t = active ? (beyond ? (T)INFINITY : fmin(t * exp(step), (T)LARGEST)) : t;
        active &= !beyond & (fabs(step) > (T)(BITS == 32 ? REAL(1e-4) : REAL(1e-9)));
    }
    // SciPy gives +inf at both ends.
    return valid ? (tail == 0 ? (T)INFINITY : (p < 0.5f ? -t : t)) : (T)NAN;
}
