"""AST transformers that insert hook calls into a program. They preserve all line numbers."""

import ast
from copy import deepcopy


def make_hook_call(name: str, location_node: ast.AST, *args: ast.expr) -> ast.expr:
    """Return a call of the builtin `__<name>__` with `args`, at the source position of `location_node`."""
    return ast.copy_location(ast.Call(ast.Name(f"__{name}__", ast.Load()), list(args), []), location_node)


def is_zero(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float) and node.value == 0


class TimeoutTransformer(ast.NodeTransformer):
    """Inserts a `check_deadline` call in every loop, so that a timeout needs no thread or signal."""

    def visit_For(self, node: ast.For | ast.While) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(make_hook_call("check_deadline", node)), node))
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        return self.visit_For(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, make_hook_call("check_deadline", node.iter))
        return node


class TracingTransformer(TimeoutTransformer):
    """Also inserts the hooks that trace floats. Each calls the `LibraryAdapter` method of the same name."""

    def __init__(self) -> None:
        self.branch_zeros: set[ast.AST] = set()  # Zero literals that are the result of a branch.

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.pattern):
            return node
        if isinstance(node, ast.If | ast.IfExp | ast.Return):
            self.branch_zeros |= set(filter(is_zero, get_branch_results(node)))
        visited: ast.AST = super().visit(node)
        return visited

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if node in self.branch_zeros:
            return make_hook_call("trace_branch_zero", node, node)
        return make_hook_call("trace", node, node) if isinstance(node.value, float) else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return make_hook_call("trace", node, node) if isinstance(node.op, ast.Div) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "append" and node.args:
            node.args[0] = wrap_alias(node.args[0])
        node.func = make_hook_call("adapt", node.func, node.func)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        target = node.targets[0]
        masked = isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Compare)
        is_masked_zeroing = masked and is_zero(node.value)
        self.generic_visit(node)
        if is_masked_zeroing:
            old = deepcopy(target)
            assert isinstance(old, ast.Subscript)
            old.ctx = ast.Load()
            node.value = make_hook_call("trace_masked_zeros", node.value, old)
        node.value = wrap_alias(node.value)
        return node


def wrap_alias(value: ast.expr) -> ast.expr:
    """Wrap `value` in a `record_alias` call if it only refers to an existing value."""
    return (
        make_hook_call("record_alias", value, value)
        if isinstance(value, ast.Name | ast.Subscript | ast.Attribute)
        else value
    )


def get_branch_results(node: ast.If | ast.IfExp | ast.Return) -> list[ast.AST]:
    """Return the expressions that the branches of `node` evaluate to, return, assign or pass to a call."""
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    results: list[ast.AST] = []
    for statement in [node] if isinstance(node, ast.Return) else node.body + node.orelse:
        value = getattr(statement, "value", None)
        results += value.args if isinstance(value, ast.Call) else [value] if value else []
    return results


def find_guarded_imports(tree: ast.AST) -> set[str]:
    """Return the names of the modules that `tree` imports inside a `try` statement."""
    try_nodes = [node for block in ast.walk(tree) if isinstance(block, ast.Try) for node in ast.walk(block)]
    names = {alias.name for node in try_nodes if isinstance(node, ast.Import) for alias in node.names}
    return names | {node.module or "" for node in try_nodes if isinstance(node, ast.ImportFrom)}
