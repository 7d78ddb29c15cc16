/* FOR_EACH(i) runs a statement once for every work-item's index. With -DUNIFORM the first work-item
 * does them all, in a loop, so that the same results come from scalar registers. */
#ifdef UNIFORM
#define FOR_EACH(i) if (get_global_id(0) == 0) for (uint i = 0; i < get_global_size(0); i++)
#else
#define FOR_EACH(i) for (uint i = get_global_id(0), once = 1; once; once = 0)
#endif

/* Each result goes to a row of `out` of its own, with a column per work-item. */
#define PUT(x) out[row++ * get_global_size(0) + i] = (x)
