{# Decides without rounding whether a matrix is singular, which a tiny pivot can't tell.
   Floats are integers times powers of two, so they have residues modulo an odd prime, and a
   determinant of zero stays zero there. Any other becomes zero by a chance of one in two billion.
   Include solver_teams.cl first, and set `space` to the kind of memory that holds the residues. #}
{# The powers of two reach every nonzero residue of this prime, and -1 has a square root. #}
{% set prime = 1987654469 %}
{% set double = syntax.scalar_type(dtype) == "double" %}
{% set parts = 2 if dtype.kind == "c" else 1 %}
{% set lanes = width if width > 1 else "" %}
// PoCL lets work-groups share a local array that reaches a function which isn't inlined.
#define INLINE static inline __attribute__((always_inline))
#define PRIME {{ prime }}u
#define ROOT_OF_MINUS_ONE 1324419210u
// Times PRIME, this is -1 modulo 2^32.
#define MINUS_INVERSE 3623458931u
// A pivot is doubtful below this share of the numbers that it was made from, for an order of n.
#define DOUBTFUL(n) ((n) * ({{ 256 if double else 4 }} * REAL_EPSILON))

// Whether a column in pack c of LU's U, whose rows are `pitch` packs apart, has a doubtful pivot.
INLINE bool has_doubtful_pivot({{ space }} const Pack *packs, long pitch, int n, int c)
{
    const Pack columns = (Real)(c * WIDTH) + (Pack)({% for k in range(width * parts) %}{{ k // parts }}{{ "" if loop.last else ", " }}{% endfor %});
    Pack above = 0, pivots = INFINITY;
    for (int i = 0; i < min(n, (c + 1) * WIDTH); i++) {
        const Pack parts = fabs(PACK(i, c)), sizes = parts{{ " + parts.s" ~ "1032547698badcfe"[:2 * width] if parts == 2 else "" }};
        above = columns > (Real)i && sizes > above ? sizes : above;
        pivots = columns == (Real)i ? sizes : pivots;
    }
    return {{ "any" if width * parts > 1 else "" }}(pivots < DOUBTFUL(n) * above);
}

typedef uint{{ lanes }} Residues;

constant uint SMALL_POWERS[] = { {% for k in range(32) %}{{ 2 ** k % prime }}, {% endfor %}};
constant uint LARGE_POWERS[] = { {% for k in range(64 if double else 8) %}{{ 2 ** (32 * k) % prime }}, {% endfor %}};

// The residue of x times a fixed power of two.
static uint real_residue(Real x)
{
    const int places = {{ 52 if double else 23 }};
    const ulong bits = as_{{ "ulong" if double else "uint" }}(x), one = 1UL << places;
    const int field = bits >> places & {{ 2047 if double else 255 }}, exponent = max(field, 1);
    const ulong digits = ((bits & (one - 1)) | (field ? one : 0)) % PRIME;
    const uint size = digits * SMALL_POWERS[exponent % 32] % PRIME * LARGE_POWERS[exponent / 32] % PRIME;
    return signbit(x) && size ? PRIME - size : size;
}

static uint residue(Number a)
{
{% if dtype.kind == "c" %}
    return (real_residue(a.x) + (ulong)real_residue(a.y) * ROOT_OF_MINUS_ONE) % PRIME;
{% else %}
    return real_residue(a);
{% endif %}
}

// (a x + b y) / 2^32, by Montgomery's reduction.
static Residues combined(uint a, Residues x, uint b, Residues y)
{
    const ulong{{ lanes }} sum = (ulong)a * convert_ulong{{ lanes }}(x) + (ulong)b * convert_ulong{{ lanes }}(y);
    const ulong{{ lanes }} multiple = (sum & 0xFFFFFFFFUL) * (ulong)MINUS_INVERSE & 0xFFFFFFFFUL;
    const Residues result = convert_uint{{ lanes }}((sum + multiple * (ulong)PRIME) >> 32);
    return min(result, result - PRIME);
}

// Whether a matrix of order n is singular. A Hermitian one is read from its upper triangle.
// All of a group's items must call this with the same n, which is 0 to skip the work.
INLINE bool is_singular(
    global const Number *a, long a_row, long a_column, bool hermitian, int n,
    {{ space }} Residues *packs, int fast, int slow, long tasks)
{
    JOIN_TEAM();
    const int pitch = PACKS(n);
#define RESIDUE(i, j) (({{ space }} uint *)(packs + (i) * pitch))[j]
    // Few calls get here, so these loops are kept plain, which builds faster.
    EACH_SLOW(i, 0, n)
        #pragma unroll 1
        EACH_FAST(j, 0, pitch * WIDTH) {
            const bool mirrored = hermitian && j < i;
            const Number value = j < n ? a[mirrored ? j * a_row + i * a_column : i * a_row + j * a_column] : number(0, 0);
            RESIDUE(i, j) = residue(mirrored ? conjugate(value) : hermitian && i == j ? number(real_part(value), 0) : value);
        }
    SYNC();

    bool singular = false;
    for (int j = 0; j < n; j++) {
        int best = j;
        while (best < n - 1 && !RESIDUE(best, j))
            best++;
        const uint pivot = RESIDUE(best, j);
        singular |= !pivot;
        SYNC();
        #pragma unroll 1
        EACH_MEMBER(c, j / WIDTH, best == j ? 0 : pitch) {
            const Residues upper = PACK(j, c);
            PACK(j, c) = PACK(best, c);
            PACK(best, c) = upper;
        }
        SYNC();
        // Each row is multiplied by the pivot, which saves dividing by it.
        EACH_SLOW(i, j + 1, singular ? 0 : n) {
            const uint factor = PRIME - RESIDUE(i, j);
            {{ space }} const Residues *restrict upper = &PACK(j, 0);
            {{ space }} Residues *restrict lower = &PACK(i, 0);
            #pragma unroll {{ 4 if space == "global" else 1 }}
            EACH_FAST(c, (j + 1) / WIDTH, pitch)
                lower[c] = combined(pivot, lower[c], factor, upper[c]);
        }
        SYNC();
    }
    return singular;
}

// Whether any member of this team, and of any team in the group, says yes.
typedef struct { bool team, group; } Votes;
#define BALLOTS ((GROUP + 31) / 32)

// All of a group's items must call this. `ballots` has BALLOTS places.
INLINE Votes vote(bool yes, int team, local uint *ballots)
{
{% if group > 1 %}
    EACH(k, 0, BALLOTS)
        ballots[k] = 0;
    SYNC();
    if (yes)
        atomic_or(ballots + team / 32, 1u << team % 32);
    SYNC();
    uint all_teams = 0;
    for (int k = 0; k < BALLOTS; k++)
        all_teams |= ballots[k];
    const Votes votes = {ballots[team / 32] >> team % 32 & 1, all_teams != 0};
    SYNC();
{% else %}
    const Votes votes = {yes, yes};
{% endif %}
    return votes;
}
