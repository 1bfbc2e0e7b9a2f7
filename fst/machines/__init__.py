"""The machines. Each module says what an act is to its machine, and what the machine's outputs do."""

from shopwalker.fst.machines import fact, need, phase, product, question, slot

MACHINES = {module.MACHINE.name: module.MACHINE for module in (fact, slot, phase, need, question, product)}
