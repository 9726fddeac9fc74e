{# A cost is a distance, or its square if that is Euclidean. `far` is the cost of having no zero. #}
{% set cost = syntax.scalar_type(dtype) %}
typedef {{ cost }} Cost;
{# NVIDIA's assembler would drop a plain negation, as `_NEGATED` in ops.py says. #}
#define OF_GAP(gap) {{ "((gap) * (gap))" if metric == "euclidean" else "max(gap, (Cost)(get_work_dim() - 1) - (gap))" }}
#define JOINED(a, b) {{ "max(a, b)" if metric == "chessboard" else "((a) + (b))" }}
