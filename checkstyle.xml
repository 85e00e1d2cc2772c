<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
        "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
    <module name="FileTabCharacter"/>
    <module name="NewlineAtEndOfFile"/>
    <module name="LineLength">
        <property name="max" value="120"/>
    </module>
    <module name="RegexpSingleline">
        <property name="format" value="\s$"/>
        <property name="message" value="Trailing whitespace."/>
    </module>

    <module name="TreeWalker">
        <!-- Names -->
        <module name="ConstantName"/>
        <module name="LambdaParameterName"/>
        <module name="LocalFinalVariableName"/>
        <module name="LocalVariableName"/>
        <module name="MemberName"/>
        <module name="MethodName"/>
        <module name="OuterTypeFilename"/>
        <module name="PackageName"/>
        <module name="ParameterName"/>
        <module name="PatternVariableName"/>
        <module name="RecordComponentName"/>
        <module name="StaticVariableName"/>
        <module name="TypeName"/>
        <!-- The device's class library has to spell these as the JDK does. -->
        <module name="SuppressionXpathSingleFilter">
            <property name="files" value="[\\/]compiler[\\/]library[\\/]"/>
            <property name="checks" value="ConstantName|MethodName"/>
            <property name="query" value="//IDENT[@text='NaN' or @text='IEEEremainder']"/>
        </module>

        <!-- Imports. Static ones may use a star, for tables such as ASM's opcodes. -->
        <module name="AvoidStarImport">
            <property name="allowStaticMemberImports" value="true"/>
        </module>
        <module name="CustomImportOrder">
            <property name="customImportOrderRules" value="STATIC###THIRD_PARTY_PACKAGE"/>
            <property name="sortImportsInGroupAlphabetically" value="true"/>
        </module>
        <module name="RedundantImport"/>
        <module name="UnusedImports"/>

        <!-- Whitespace -->
        <module name="GenericWhitespace"/>
        <module name="Indentation">
            <property name="basicOffset" value="4"/>
            <property name="caseIndent" value="4"/>
        </module>
        <module name="MethodParamPad"/>
        <module name="NoWhitespaceBefore"/>
        <module name="ParenPad"/>
        <module name="TypecastParenPad"/>
        <module name="WhitespaceAfter"/>
        <module name="WhitespaceAround">
            <property name="allowEmptyCatches" value="true"/>
            <property name="allowEmptyConstructors" value="true"/>
            <property name="allowEmptyLambdas" value="true"/>
            <property name="allowEmptyLoops" value="true"/>
            <property name="allowEmptyMethods" value="true"/>
            <property name="allowEmptyTypes" value="true"/>
            <property name="ignoreEnhancedForColon" value="false"/>
        </module>

        <!-- Braces and statements -->
        <module name="ArrayTypeStyle"/>
        <module name="LeftCurly">
            <!-- Lambdas are left out, since a short kernel reads best on one line. -->
            <property name="tokens" value="CLASS_DEF, CTOR_DEF, ENUM_DEF, INTERFACE_DEF, LITERAL_CATCH, LITERAL_DO,
                LITERAL_ELSE, LITERAL_FINALLY, LITERAL_FOR, LITERAL_IF, LITERAL_SWITCH, LITERAL_SYNCHRONIZED,
                LITERAL_TRY, LITERAL_WHILE, METHOD_DEF, RECORD_DEF, STATIC_INIT"/>
        </module>
        <module name="ModifierOrder"/>
        <module name="NeedBraces"/>
        <module name="OneStatementPerLine"/>
        <module name="RightCurly"/>
        <module name="UpperEll"/>

        <!-- Likely mistakes. Conformance kernels make them on purpose, to reach every bytecode. -->
        <module name="EmptyCatchBlock"/>
        <module name="EmptyStatement"/>
        <module name="EqualsHashCode"/>
        <module name="FallThrough"/>
        <module name="SimplifyBooleanExpression"/>
        <module name="StringLiteralEquality"/>
        <module name="SuppressionXpathSingleFilter">
            <property name="files" value="[\\/]conformance[\\/]"/>
            <property name="checks" value="EmptyCatchBlock|FallThrough|SimplifyBoolean|StringLiteralEquality"/>
        </module>
    </module>
</module>
