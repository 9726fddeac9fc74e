{# A function for one work-group's share of the pass `this`, which fft_fitted.py describes. The lines
   stay in the items' registers. They pass through the tile only between two rounds, so it may be
   half their size. #}
{% set length, rest, inner, kind = this.length, this.rest, this.inner, this.kind %}
{% set columns, transforms = rest * inner, this.transforms() %}
{% set direction = "sign" if kind == "plain" else -1 if this.inverse or kind == "to real" else 1 %}
{# Line `t` of the work-group. A spare one, which isn't `used`, repeats another. #}
{% macro find_line() %}
{% if this.is_mirrored %}
            // The second half of the lines mirror the first.
            const uint pair = group * (LINES / 2) + t % (LINES / 2), pairs = outer * {{ inner // 2 + 1 }};
            const uint near = min(pair, pairs - 1) % {{ inner // 2 + 1 }}, far = near ? {{ inner }} - near : 0;
            const uint line = min(pair, pairs - 1) / {{ inner // 2 + 1 }} * {{ inner }} + (t < LINES / 2 ? near : far);
            const bool used = pair < pairs && (t < LINES / 2 || near != far);
{% else %}
            const uint line = min(group * LINES + t, lines - 1);
            const bool used = group * LINES + t < lines;
{% endif %}
            const uint row = line / {{ columns }}, p = line / {{ inner }} % {{ rest }}, q = line % {{ inner }};
{%- endmacro %}
{# Tests a place, which is known to be under `bound`, only if it may reach `limit`. #}
{% macro below(place, bound, limit) %}{{ "%s < %d" % (place, limit) if bound > limit else "true" }}{% endmacro %}
{# Runs its body for each of an item's sets of values `x`: number `m` of line `t`. A set past the
   last is skipped, or with `repeats` is the last again, so that no branch holds its loads back. #}
{% macro each_set(round, repeats=false) %}
{% set total = round.sets * this.lines %}
#pragma unroll
    for (int i = 0; i < {{ divide_up(total, this.group) }}; i++) {
        const uint b = {{ "min(i * GROUP + id, %du)" % (total - 1) if repeats and total % this.group else "i * GROUP + id" }};
        const uint t = {{ "b / %d" % round.sets if round.along else "b % LINES" }}, m = {{ "b %% %d" % round.sets if round.along else "b / LINES" }};
        Complex *x = values + i * {{ round.radix }};
        if ({{ "b < %d" % total if total % this.group and not repeats else "true" }}) {
{{ caller() }}        }
    }
{%- endmacro %}
{% macro read(round) %}
{% call each_set(round, true) %}
{{ find_line() }}
            global const Number *start = input + offset + row * pitch, *from = start + line % {{ columns }} + m * {{ columns }}L;
{% for j in range(round.radix) %}
{% set place, at = "(m + %d) * %d + p" % (j * round.sets, rest), j * round.sets * columns %}
{% if this.opens and kind == "chirp" %}
{% if j * round.sets * rest >= this.taken %}
            x[{{ j }}] = splat((Number)0);
{% else %}
            {
                const bool inside = {{ below(place, (j + 1) * round.sets * rest, this.taken) }};
                const Number value = inside ? from[{{ at }}L] : (Number)0, factor = inside ? factors[{{ place }}] : (Number)0;
                x[{{ j }}] = scaled(product(scaled(splat(value), 1, sign), splat(factor)), 1, 1);
            }
{% endif %}
{% elif this.opens and kind == "to real" %}
            x[{{ j }}] = scaled(tangled(start, factors, {{ place }}, {{ length * rest }}, scale), 1, -1);
{% else %}
            x[{{ j }}] = scaled(splat(from[{{ at }}L]), 1, {{ 1 if this.turns_back else direction }});
{% endif %}
{% endfor %}
{% endcall %}
{%- endmacro %}
{% macro compute(round, table) %}
{% call each_set(round) %}
            global const Number *own = {{ table }} + {{ "m / %d" % round.done if round.span > 1 else 0 }};
{% for radix, first, step, start in round.butterflies() %}
            butterfly{{ radix }}(x + {{ first }}, {{ step }}, own + {{ start }}, {{ step * round.span }});
{% endfor %}
{% for place in round.order() %}
            const Complex y{{ loop.index0 }} = x[{{ place }}];
{% endfor %}
{% for k in range(round.radix) %}
            x[{{ k }}] = y{{ k }};
{% endfor %}
{% endcall %}
{%- endmacro %}
{% macro exchange(writer, reader, is_first) %}
{% set step, line_pitch = this.pitches(writer, reader) %}
{% for part in ([".re", ".im"] if this.in_parts else [""]) %}
{% set type = "local Real *" if part else "local Number *" %}
{% if not (is_first and loop.first) %}
    barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
{% call each_set(writer) %}
            {{ type }}to = ({{ type }})tile + (t * {{ line_pitch }} + m / {{ writer.done }} * {{ step }} + m % {{ writer.done }});
{% for k in range(writer.radix) %}
            to[{{ k * writer.done }}] = {{ "x[%d]%s" % (k, part) if part else "(Number)(x[%d].re, x[%d].im)" % (k, k) }};
{% endfor %}
{% endcall %}

    // The output may be the input.
    barrier(CLK_LOCAL_MEM_FENCE{{ " | CLK_GLOBAL_MEM_FENCE" if is_first and loop.first }});
{% call each_set(reader) %}
            {{ type }}from = ({{ type }})tile + (t * {{ line_pitch }} + m / {{ reader.done }} * {{ step }} + m % {{ reader.done }});
{% for j in range(reader.radix) %}
            x[{{ j }}]{{ part }} = {{ "" if part else "splat" }}(from[{{ j * reader.span * step }}]);
{% endfor %}
{% endcall %}

{% endfor %}
{% endmacro %}
{% macro write(round) %}
{% call each_set(round) %}
{{ find_line() }}
{% set closes_chirp = kind == "chirp" and rest == 1 %}
            global Number *to = output + line / {{ inner }} * {{ this.given * this.breadth if closes_chirp else length * inner }}L + q + m * {{ inner }}L;
{% if rest > 1 %}
            const Twiddles rows = twiddles_of(twiddles, {{ twiddle_bits(rest) }}, {{ length }}, p);
{% endif %}
            if (used) {
{% for j in range(round.radix) %}
{% set k, done = j * round.sets, inner // this.breadth %}
{% if rest > 1 %}
                store_all(to + {{ k * inner }}L, scaled(product(x[{{ j }}], splat(twiddle(rows, m + {{ k }}L))), 1, {{ direction }}));
{% elif not closes_chirp %}
                store_all(to + {{ k * inner }}L, scaled(x[{{ j }}], {{ "scale, scale * sign" if kind == "plain" else "1, -1" }}));
{% elif k * done < this.given %}
{% set place = "(m + %d) * %d + q / %d" % (k, done, this.breadth) %}
                if ({{ below(place, (k + round.sets) * done, this.given) }}) {
                    Complex value = scaled(product(scaled(x[{{ j }}], 1, -1), splat(factors[{{ place }}])), scale, scale * sign);
{% if k == 0 and this.given < this.taken %}
                    value.im = {{ place }} ? value.im : 0;
{% endif %}
                    store_all(to + {{ k * inner }}L, value);
                }
{% endif %}
{% endfor %}
            }
{% endcall %}
{%- endmacro %}
{# The upper half of the spectrum goes through the tile, to the items that have the lower half. #}
{% macro write_untangled(round) %}
{% set upper, middle = (length - 1) // 2, length * inner %}
    barrier(CLK_LOCAL_MEM_FENCE);
{% call each_set(round) %}
{% for j in range(round.radix) if (j + 1) * round.sets > upper %}
            if (m + {{ j * round.sets }} >= {{ upper }})
                tile[t * {{ this.mirror_pitch }} + m + {{ j * round.sets - upper }}] = (Number)(x[{{ j }}].re, x[{{ j }}].im);
{% endfor %}
{% endcall %}

    barrier(CLK_LOCAL_MEM_FENCE);
{% call each_set(round) %}
{{ find_line() }}
            global Number *to = output + row * {{ middle + 1 }}L;
            const int mirror = {{ "(t ^ LINES / 2)" if inner > 1 else "t" }} * {{ this.mirror_pitch }} + {{ length - upper }} - (q > 0) - m;
            if (used) {
{% set lower = range([round.radix, middle // 2 // (round.sets * inner) + 1] | min) %}
{% for j in lower %}
                const uint k{{ j }} = (m + {{ j * round.sets }}) * {{ inner }} + q;
                const Number turn{{ j }} = factors[{{ "clamp(k%d, 1u, %du)" % (j, middle // 2) if loop.first or loop.last else "k%d" % j }} - 1];
{% endfor %}
{% for j in lower | reverse %}
                if ({{ below("k%d" % j, (j + 1) * round.sets * inner, middle // 2 + 1) }}{{ " && k0 > 0" if j == 0 }}) {
                    Complex low = scaled(x[{{ j }}], 1, 1), high = scaled(splat(tile[mirror - {{ j * round.sets }}]), 1, 1);
                    untangle_pair(&low, &high, splat(turn{{ j }}), scale / 2, 1);
                    store_all(to + ({{ middle }} - k{{ j }}), high);
                    store_all(to + k{{ j }}, low);
                }
{% endfor %}
                if (k0 == 0) {
                    const Complex ends = scaled(x[0], 1, 1);
                    to[0] = (Number)(ends.re * scale + ends.im * scale, 0);
                    to[{{ middle }}] = (Number)(ends.re * scale - ends.im * scale, 0);
                }
            }
{% endcall %}
{%- endmacro %}
#define LINES {{ this.lines }}
INLINE void pass{{ number }}(
    local Number *tile, uint group, global const Number *input, long offset, long pitch, global Number *output,
    Real sign, Real scale, uint outer{% for name in this.tables %}, global const Number *{{ name }}{% endfor %})
{
    const uint id = get_local_id(0) % GROUP, lines = outer * {{ columns }};
    Complex values[{{ this.held }}];
{{ read(transforms[0][0]) }}
{% for rounds in transforms %}
{% set transform = loop %}
{% for round in rounds %}
{% if not loop.first %}
{{ exchange(loop.previtem, round, transform.first and loop.index == 2) }}
{% endif %}
{{ compute(round, "roots" if transform.last else "forward_roots") }}
{% endfor %}
{% if not transform.last %}
{% call each_set(rounds[-1], true) %}
{{ find_line() }}
{% for j in range(rounds[-1].radix) %}
            x[{{ j }}] = scaled(product(scaled(x[{{ j }}], 1, 1), splat(spectrum[(m + {{ j * rounds[-1].sets }}L) * {{ rest }} + p])), 1, -1);
{% endfor %}
{% endcall %}

{% endif %}
{% endfor %}
{{ (write_untangled if this.untangles else write)(transforms[-1][-1]) }}
}
#undef LINES
