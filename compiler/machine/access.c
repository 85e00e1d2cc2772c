#include "compiler/machine/access.h"

#include "compiler/machine/machine.h"

element_access describe_access(const ir_node *node, int32_t max_offset) {
    if (!node_has(node, HAS_ARRAY)) {
        size_t field = node->operation == IR_LENGTH ? offsetof(heap_header, length)
                                                    : offsetof(heap_header, class_id);
        return (element_access){input(node, 0), .class_id = HEAP_INT_ARRAY, 2, (int32_t)field,
                                INSTRUCTION_PURE};
    }
    heap_class class_id = (heap_class)node->immediate;
    const ir_node *mask = input(node, ELEMENT_MASK);
    element_access self = {input(node, ELEMENT_ARRAY),
                           input(node, ELEMENT_INDEX),
                           mask->shape.kind == SHAPE_VARYING ? mask : NULL,
                           class_id,
                           (uint8_t)heap_element_shift(class_id),
                           sizeof(heap_header),
                           0};
    /* An index in bounds that is a sum with a small positive number cannot have wrapped. A constant
     * one may also reach back into the header. */
    const ir_node *addend = self.index->operation == IR_ADD ? input(self.index, 1) : self.index;
    int32_t least = addend == self.index ? -(self.offset >> self.shift) : 0;
    if (is_constant(addend) && addend->immediate >= least &&
        addend->immediate <= (max_offset - self.offset) >> self.shift) {
        self.offset += (int32_t)addend->immediate * (1 << self.shift);
        self.index = addend == self.index ? NULL : input(self.index, 0);
    }
    return self;
}
