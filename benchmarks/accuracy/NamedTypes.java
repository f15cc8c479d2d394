import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.lang.model.element.TypeElement;
import javax.tools.ToolProvider;

/** Reads paths of sources, and prints a pair of them wherever one names a type that the other declares. */
public class NamedTypes {
  public static void main(String[] arguments) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var paths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
    // The project's dependencies are absent, so the compiler must go on after errors.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(
        null, files, problem -> {}, options, null, files.getJavaFileObjectsFromStrings(paths));
    var units = task.parse();
    task.analyze();
    var trees = Trees.instance(task);
    for (CompilationUnitTree unit : units) {
      new TreePathScanner<Void, Void>() {
        @Override
        public Void visitIdentifier(IdentifierTree node, Void nothing) {
          report(node);
          return null;
        }

        @Override
        public Void visitMemberSelect(MemberSelectTree node, Void nothing) {
          report(node);
          return super.visitMemberSelect(node, nothing);
        }

        private void report(Tree node) {
          // The compiler writes inferred types into the tree; they have no end in the source.
          boolean written = trees.getSourcePositions().getEndPosition(unit, node) >= 0;
          if (written && trees.getElement(getCurrentPath()) instanceof TypeElement type) {
            TreePath declared = trees.getPath(type);
            if (declared != null && declared.getCompilationUnit() != unit) {
              String target = declared.getCompilationUnit().getSourceFile().getName();
              System.out.println(unit.getSourceFile().getName() + "\t" + target);
            }
          }
        }
      }.scan(unit, null);
    }
  }
}
